#include "bzwhy/history/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/units.h"

static const Format FORMAT = {"bzwhy index", 2};

// The user who ran sudo, or 0.
static uid_t sudo_user(void) {
    const char *id = getenv("SUDO_UID");
    return id && geteuid() == 0 ? (uid_t)strtoul(id, NULL, 10) : 0;
}

const char *archive_home(Arena *arena, Error *error) {
    struct passwd entry;
    struct passwd *user = NULL;
    char strings[4096];
    if (sudo_user() && !getenv("XDG_STATE_HOME"))
        getpwuid_r(sudo_user(), &entry, strings, sizeof strings, &user);
    return user ? arena_printf(arena, "%s/.local/state/bzwhy", user->pw_dir)
                : files_home(FILES_STATE, arena, error);
}

static void give_to_user(const char *path) {
    struct stat status;
    if (lstat(path, &status) == 0 && status.st_uid == 0)
        (void)!lchown(path, sudo_user(), (gid_t)-1);
}

static int give_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    give_to_user(path);
    return 0;
}

void archive_hand_over(History *history) {
    if (!sudo_user() || !history->directory)
        return;
    // Parents too, but only below one that is the user's already.
    char *path = arena_strdup(&history->arena, history->directory);
    bool theirs = false;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        struct stat status;
        if (theirs)
            give_to_user(path);
        theirs = stat(path, &status) == 0 && status.st_uid == sudo_user();
    }
    if (!theirs)
        return;
    nftw(path, give_entry, 8, FTW_PHYS);
    give_to_user(archive_path(history, "../../key"));
}

void archive_init_at(History *history, const char *directory) {
    *history = (History){.lock = -1};
    pool_init(&history->pool);
    secrets_init(&history->numbering);
    history->directory = directory ? arena_strdup(&history->arena, directory) : NULL;
}

bool archive_init(History *history, const char *project, Error *error) {
    archive_init_at(history, NULL);
    const char *home = archive_home(&history->arena, error);
    if (!home)
        return false;
    const char *slash = strrchr(project, '/');
    const char *name = slash ? slash + 1 : project;
    int readable = (int)strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                     "0123456789_-");
    history->project = arena_strdup(&history->arena, project);
    history->directory = arena_printf(&history->arena, "%s/history/%.*s-%016" PRIx64, home,
                                      readable < 40 ? readable : 40, name, hash_str(str(project)));
    return true;
}

const char *archive_path(History *history, const char *name) {
    return arena_printf(&history->arena, "%s/%s", history->directory, name);
}

const char *archive_run_path(History *history, uint32_t number) {
    return arena_printf(&history->arena, "%s/run-%" PRIu32, history->directory, number);
}

const char *archive_baseline_path(History *history, uint32_t number) {
    return arena_printf(&history->arena, "%s/baseline-%" PRIu32, history->directory, number);
}

bool archive_create(History *history, Error *error) {
    return files_make_directories(archive_path(history, "queue"), error);
}

bool archive_exists(History *history) {
    return access(history->directory, F_OK) == 0;
}

void archive_mark_used(History *history) {
    utimensat(AT_FDCWD, archive_path(history, "queue"), NULL, 0);
}

typedef struct {
    const char *directory;
    int64_t used;
} Project;

static int compare_use(const void *a, const void *b) {
    return COMPARE(((const Project *)b)->used, ((const Project *)a)->used);
}

void archive_list(Arena *arena, Strings *directories) {
    Error ignored;
    const char *home = archive_home(arena, &ignored);
    Strings names = {0};
    if (home)
        files_list(arena_printf(arena, "%s/history", home), arena, &names, &ignored);
    VEC(Project) projects = {0};
    vec_each (name, &names) {
        // Every build passes through the queue, and reading leaves it alone.
        const char *directory = arena_printf(arena, "%s/history/%s", home, *name);
        int64_t used = files_modified(arena_printf(arena, "%s/queue", directory));
        if (!used) // it was copied by a tool that drops empty folders
            used = files_modified(arena_printf(arena, "%s/index", directory));
        if (used)
            vec_push(&projects, (Project){directory, used});
    }
    vec_sort(&projects, compare_use);
    vec_each (project, &projects)
        vec_push(directories, project->directory);
    vec_close(&projects);
    vec_close(&names);
}

void archive_each(void (*visit)(History *history, void *context), void *context) {
    Arena arena = {0};
    Strings directories = {0};
    archive_list(&arena, &directories);
    vec_each (directory, &directories) {
        History history;
        archive_init_at(&history, *directory);
        visit(&history, context);
        history_close(&history);
    }
    vec_close(&directories);
    arena_close(&arena);
}

static void code_index(Codec *codec, History *history) {
    codec_string(codec, &history->project);
    codec_u32(codec, &history->last_number);
    codec_u32(codec, &history->baseline);
    codec_u32(codec, &history->last_ran);
    codec_u32(codec, &history->last_ran_baseline);
    codec_each (codec, mark, &history->inherited, 0)
        codec_u64(codec, mark);
    codec_each (codec, entry, &history->entries, 0)
        entry_code(codec, entry);
    codec->failed |= !history->project;
}

static void forget_index(History *history) {
    vec_each (entry, &history->entries)
        entry_close(entry);
    vec_close(&history->entries);
    vec_close(&history->inherited);
    vec_close(&history->timeline);
    vec_close(&history->headlines);
    history->last_number = history->baseline = history->last_ran = history->last_ran_baseline = 0;
}

static bool is_missing(const char *path) {
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static bool read_index(History *history, const char *path, Error *error) {
    Codec codec;
    if (codec_start_reading(&codec, FORMAT, path, &history->pool, error)) {
        const char *project = history->project;
        code_index(&codec, history);
        history->index = codec.version < FORMAT.version ? INDEX_OUTDATED : INDEX_SOUND;
        if (codec_finish_reading(&codec, path, error))
            return true;
        forget_index(history);
        history->project = project;
    }
    history->index = codec.failed || is_missing(path) ? INDEX_DAMAGED : INDEX_SOUND;
    return false;
}

bool archive_read_index(History *history, Error *error) {
    forget_index(history);
    history->index = INDEX_SOUND;
    const char *path = archive_path(history, "index"), *copy = archive_path(history, "index_copy");
    if ((is_missing(copy) && is_missing(path)) || read_index(history, path, error))
        return true;
    if (history->index != INDEX_DAMAGED || !read_index(history, copy, error))
        return false;
    history->index = INDEX_FROM_COPY;
    return true;
}

bool archive_write_index(History *history, Error *error) {
    Codec codec;
    Text file = {0};
    codec_start_writing(&codec, FORMAT, &history->pool);
    code_index(&codec, history);
    codec_finish_writing(&codec, &file);
    bool ok = files_replace(archive_path(history, "index"), text_str(&file), error);
    // A stale copy would name files that are about to be swept.
    const char *copy = archive_path(history, "index_copy");
    if (ok && !files_replace(copy, text_str(&file), error))
        unlink(copy);
    text_close(&file);
    return ok;
}

bool archive_lock(History *history, Error *error) {
    const char *path = archive_path(history, "lock");
    history->lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (history->lock < 0)
        return error_errno(error, "cannot open %s", path);
    while (flock(history->lock, LOCK_EX) != 0)
        if (errno != EINTR)
            return error_errno(error, "cannot lock %s", path);
    return archive_read_index(history, error);
}

void history_release(History *history) {
    if (history->lock < 0)
        return;
    archive_hand_over(history);
    close(history->lock);
    history->lock = -1;
}

void history_close(History *history) {
    history_release(history);
    forget_index(history);
    reconstruction_close(history->reconstruction);
    history->reconstruction = NULL;
    vec_close(&history->added_after);
    secrets_close(&history->numbering);
    pool_close(&history->pool);
    arena_close(&history->arena);
}

uint64_t archive_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}
