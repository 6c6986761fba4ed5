// The relay leaves a mark in each output base: a word for how its last build was cached, dated when
// that build ended. It is kept there because an output base on a volume outlives the container.
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "relay.h"

#define MARK_NAME "bzwhy-last-build"

static const char *const caching_words[] = {[CACHING_OFF] = "without a cache\n",
                                            [CACHING_ON] = "with a cache\n",
                                            [CACHING_NEEDS_RELAY] = "with bzwhy's cache only\n"};

// Empty unless it is a plain file.
static Str read_small_file(const char *directory, const char *name, Arena *arena) {
    int fd = open(arena_printf(arena, "%s/%s", directory, name), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char contents[PATH_MAX];
    ssize_t size = fd >= 0 ? pread(fd, contents, sizeof contents, 0) : 0;
    if (fd >= 0)
        close(fd);
    return size > 0 ? (Str){arena_copy(arena, contents, (size_t)size), (size_t)size} : str("");
}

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

// Every build writes the status file, and `bazel clean` removes it.
static bool is_warm(const char *path, Arena *arena) {
    Strings roots = list_paths(path, "execroot", arena);
    bool warm = false;
    struct stat status;
    vec_each (root, &roots)
        warm |= stat(arena_printf(arena, "%s/bazel-out/stable-status.txt", *root), &status) == 0;
    vec_close(&roots);
    return warm;
}

static int64_t modified_millis(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
}

static OutputBase examine(const char *path, Arena *arena) {
    OutputBase base = {.path = path, .is_warm = is_warm(path, arena)};
    Str mark = read_small_file(path, MARK_NAME, arena);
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

// Each output base names its workspace in a file.
static const char *search_root(const char *parent, const char *name, const char *workspace,
                               Arena *arena) {
    if (!parent)
        return NULL;
    Strings paths = list_paths(parent, name, arena);
    const char *found = NULL;
    vec_each (path, &paths)
        if (str_is(read_small_file(*path, "DO_NOT_BUILD_HERE", arena), workspace))
            found = *path;
    vec_close(&paths);
    return found;
}

static const char *startup_path(const Client *client, const Invocation *invocation,
                                const char *name, Arena *arena) {
    const Options *startup = &invocation->startup;
    const char *path = option_value(options_find(startup->items, startup->count, name));
    const char *home = client_variable(client, "HOME");
    if (path && home && str_starts(str(path), "~/"))
        return arena_printf(arena, "%s%s", home, path + 1);
    return !path || path[0] == '/' ? path : arena_printf(arena, "%s/%s", client->directory, path);
}

static const char *locate(Client *client, const Invocation *invocation, const char *workspace,
                          Arena *arena) {
    const char *path = startup_path(client, invocation, "output_base", arena);
    if (path)
        return read_small_file(path, "DO_NOT_BUILD_HERE", arena).size ? path : NULL;
    const char *root = startup_path(client, invocation, "output_user_root", arena);
    if (root)
        return search_root(root, ".", workspace, arena);

    const char *user = client_user_name(client);
    static const char *const places[][2] = {
        {"TEST_TMPDIR", ""}, {"XDG_CACHE_HOME", "bazel/"}, {"HOME", ".cache/bazel/"}};
    for (size_t i = 0; user && !path && i < COUNT_OF(places); i++)
        path =
            search_root(client_variable(client, places[i][0]),
                        arena_printf(arena, "%s_bazel_%s", places[i][1], user), workspace, arena);
    return path;
}

OutputBase output_base_find(Client *client, const Invocation *invocation, const char *workspace,
                            Arena *arena) {
    const char *path = locate(client, invocation, workspace, arena);
    char real[PATH_MAX];
    if (!path || !realpath(path, real))
        return (OutputBase){0};
    return examine(arena_strdup(arena, real), arena);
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
    Text list = {0};
    Error ignored;
    files_read(BASES_PATH, 1 << 20, &list, &ignored);
    size_t size = list.size;
    return (Str){text_finish(&list, arena), size};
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
        Str label = read_small_file(base.path, "install/build-label.txt", arena);
        if (base.is_warm && base.caching == CACHING_OFF &&
            invocation_version(label.data) >= VERSION_WITH_SALT)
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
