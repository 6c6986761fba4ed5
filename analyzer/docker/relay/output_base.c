// The relay leaves a mark in each output base: a word for how its last build was cached, dated when
// that build ended. It is kept there because an output base on a volume outlives the container.
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/output_base.h"
#include "relay.h"

#define MARK_NAME "bzwhy-last-build"

static const char *const caching_words[] = {[CACHING_OFF] = "without a cache\n",
                                            [CACHING_ON] = "with a cache\n",
                                            [CACHING_NEEDS_RELAY] = "with bzwhy's cache only\n"};

// The paths in a directory. The caller closes the list.
static Strings list_paths(const char *directory, const char *name, Arena *arena) {
    Strings paths = {0};
    Error ignored;
    const char *parent = arena_printf(arena, "%s/%s", directory, name);
    files_list(parent, arena, &paths, &ignored);
    vec_each (path, &paths)
        *path = arena_printf(arena, "%s/%s", parent, *path);
    return paths;
}

static int64_t modified_millis(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? units_millis(status.st_mtim) : 0;
}

static OutputBase examine(const char *path, Arena *arena) {
    OutputBase base = {.path = path, .is_warm = output_base_execroot(path, arena) != NULL};
    Str mark = output_base_read(path, MARK_NAME, arena);
    base.was_built = mark.size > 0;
    for (Caching caching = 0; caching < COUNT_OF(caching_words); caching++)
        if (str_is(mark, caching_words[caching]))
            base.caching = caching;

    int64_t seen = modified_millis(arena_printf(arena, "%s/" MARK_NAME, path));
    Strings records = list_paths(path, "action_cache", arena);
    vec_each (record, &records)
        base.has_unseen_build |= base.is_warm && modified_millis(*record) > seen;
    vec_close(&records);
    return base;
}

OutputBase output_base_find(const Invocation *invocation, const Surroundings *surroundings,
                            Arena *arena) {
    const char *path = output_base_search(invocation, surroundings, arena);
    return path ? examine(path, arena) : (OutputBase){0};
}

void output_base_mark(const char *path, Caching caching) {
    char mark[PATH_MAX + sizeof MARK_NAME];
    snprintf(mark, sizeof mark, "%s/" MARK_NAME, path);
    int fd = open(mark, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0644);
    if (fd < 0)
        return;
    files_write_all(fd, caching_words[caching], strlen(caching_words[caching]));
    close(fd);
}

// The list outlives the relay, for `detach` after a restart. An entry is "USER:GROUP:PATH\0".
static Str read_remembered(Arena *arena) {
    return files_contents(BASES_PATH, 1 << 20, arena);
}

// Assumes the identity of the next entry's owner, and returns its path.
static const char *visit_next(Str *list) {
    Str entry = str(words_take(list));
    Identity owner = {.user = (uid_t)strtoul(str_cut(&entry, ':').data, NULL, 10)};
    owner.group = (gid_t)strtoul(str_cut(&entry, ':').data, NULL, 10);
    identity_assume(&owner);
    return entry.data;
}

void output_base_remember(const char *path, const Identity *owner) {
    Arena arena = {0};
    const char *entry = arena_printf(&arena, "%u:%u:%s", owner->user, owner->group, path);
    bool known = false;
    for (Str list = read_remembered(&arena); list.size;)
        known |= strcmp(words_take(&list), entry) == 0;
    int fd = known ? -1 : open(BASES_PATH, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd >= 0) {
        files_write_all(fd, entry, strlen(entry) + 1);
        close(fd);
    }
    arena_close(&arena);
}

const char *output_base_needing_relay(Arena *arena) {
    const char *found = NULL;
    for (Str list = read_remembered(arena); list.size && !found;) {
        OutputBase base = examine(visit_next(&list), arena);
        if (base.is_warm && base.caching == CACHING_NEEDS_RELAY)
            found = base.path;
    }
    identity_assume(NULL);
    return found;
}

const char *output_base_at_risk(Arena *arena) {
    glob_t paths = {0};
    const char *found = NULL;
    glob("{/root,/home/*}/.cache/bazel/_bazel_*/*", GLOB_BRACE, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc && !found; i++) {
        OutputBase base = examine(arena_strdup(arena, paths.gl_pathv[i]), arena);
        Str label = output_base_read(base.path, "install/build-label.txt", arena);
        if (base.is_warm && base.caching == CACHING_OFF &&
            version_number(label.data) >= VERSION_WITH_CACHE_SALT)
            found = base.path;
    }
    globfree(&paths);
    return found;
}

static void each_mark(int (*act)(const char *path)) {
    Arena arena = {0};
    for (Str list = read_remembered(&arena); list.size;)
        act(arena_printf(&arena, "%s/" MARK_NAME, visit_next(&list)));
    identity_assume(NULL);
    arena_close(&arena);
}

static int backdate(const char *path) {
    return utimensat(AT_FDCWD, path, (struct timespec[2]){0}, AT_SYMLINK_NOFOLLOW);
}

void output_base_doubt_all(void) {
    each_mark(backdate);
}

void output_base_unmark_all(void) {
    each_mark(unlink);
}
