#include "workspace_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/base/units.h"

enum { MOST_FILES = 3000000, IGNORE_LIMIT = 1 << 20 };

static int64_t changed_millis(const struct stat *status) {
    return units_millis(status->st_ctim);
}

// `whole` is cut short if the file is missing.
static FileState state_at(int folder, char *whole) {
    struct stat status;
    FileState state = {.exists = fstatat(folder, whole, &status, AT_SYMLINK_NOFOLLOW) == 0};
    state.is_link = state.exists && S_ISLNK(status.st_mode);
    state.exists = state.exists && (!state.is_link || fstatat(folder, whole, &status, 0) == 0);
    if (state.exists) {
        state.size = (uint64_t)status.st_size;
        state.changed = changed_millis(&status);
        state.written = units_millis(status.st_mtim);
        state.stamp =
            hash_pair(hash_pair((uint64_t)units_micros(status.st_ctim), state.size), status.st_ino);
        return state;
    }
    for (char *slash; !state.changed && (slash = strrchr(whole, '/'));) {
        *slash = '\0';
        state.changed = fstatat(folder, whole, &status, 0) == 0 ? changed_millis(&status) : 0;
    }
    return state;
}

static FileState state_below(int folder, const char *root, const char *path) {
    char whole[PATH_MAX];
    if (strlen(root) + strlen(path) + 2 > sizeof whole)
        return (FileState){0};
    stpcpy(stpcpy(stpcpy(whole, root), "/"), path);
    return state_at(folder, whole);
}

FileState workspace_file_state(const char *root, const char *path) {
    return state_below(AT_FDCWD, root, path);
}

typedef struct {
    // Threads that shared one descriptor would wait for each other to count its uses.
    int folders[PARALLEL_MOST_WORKERS];
    FileQuery *queries;
} Asking;

static void answer(void *context, size_t worker, size_t index) {
    Asking *asking = context;
    FileQuery *query = &asking->queries[index];
    query->state = state_below(asking->folders[worker], ".", query->path);
}

void workspace_file_states(const char *root, FileQueries *queries) {
    Asking asking = {.queries = queries->items};
    for (size_t i = 0; i < PARALLEL_MOST_WORKERS; i++)
        asking.folders[i] = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    parallel_for(queries->count, answer, &asking);
    for (size_t i = 0; i < PARALLEL_MOST_WORKERS; i++)
        if (asking.folders[i] >= 0)
            close(asking.folders[i]);
}

static Map read_ignored(const char *workspace, Arena *arena) {
    Map ignored = {0};
    const char *path = arena_printf(arena, "%s/.bazelignore", workspace);
    for (Str rest = files_contents(path, IGNORE_LIMIT, arena); rest.size;) {
        Str folder = str_trim(str_cut(&rest, '\n'));
        folder.size -= str_ends(folder, "/");
        *map_slot(&ignored, hash_str(folder)) = true;
    }
    return ignored;
}

static unsigned type_of(DIR *folder, const struct dirent *entry) {
    struct stat status;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
        return entry->d_type;
    if (fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
        return DT_UNKNOWN;
    if (S_ISDIR(status.st_mode))
        return entry->d_type == DT_LNK ? DT_LNK : DT_DIR;
    return S_ISREG(status.st_mode) ? DT_REG : DT_UNKNOWN;
}

void workspace_files_list(const char *workspace, Arena *arena, Strings *paths) {
    Map ignored = read_ignored(workspace, arena);
    Strings folders = {0};
    Text path = {0};
    vec_push(&folders, "");
    while (folders.count && paths->count < MOST_FILES) {
        text_truncate(&path, 0);
        text_printf(&path, "%s/%s", workspace, vec_pop(&folders));
        size_t size = path.size;
        DIR *folder = opendir(path.data);
        for (const struct dirent *entry; folder && (entry = readdir(folder));) {
            text_truncate(&path, size);
            text_add(&path, str(entry->d_name));
            Str inner = str_from(text_str(&path), strlen(workspace) + 1);
            unsigned type = type_of(folder, entry);
            if (type == DT_REG)
                vec_push(paths, arena_str(arena, inner));
            else if (type == DT_DIR && *entry->d_name != '.' && !map_get(&ignored, hash_str(inner)))
                vec_push(&folders, arena_printf(arena, "%s/", inner.data));
        }
        if (folder)
            closedir(folder);
    }
    text_close(&path);
    vec_close(&folders);
    map_close(&ignored);
}

bool workspace_file_digest(const char *root, const char *path, Digest *digest) {
    Text whole = {0};
    text_printf(&whole, "%s/%s", root, path);
    bool ok = digest_of_file(whole.data, digest);
    text_close(&whole);
    return ok;
}
