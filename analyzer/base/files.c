#include "bzwhy/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"

char *files_home(FilesHome home, Arena *arena, Error *error) {
    const char *variable = home == FILES_CACHE ? "XDG_CACHE_HOME" : "XDG_STATE_HOME";
    const char *base = getenv(variable);
    if (base && base[0] == '/')
        return arena_printf(arena, "%s/bzwhy", base);
    base = getenv("HOME");
    if (base && base[0] == '/')
        return arena_printf(arena, "%s/%s/bzwhy", base,
                            home == FILES_CACHE ? ".cache" : ".local/state");
    error_set(error, "neither HOME nor %s is set to an absolute path", variable);
    return NULL;
}

static bool make_directory(const char *path, Error *error) {
    struct stat status;
    if (mkdir(path, 0700) == 0 || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        return true;
    return error_errno(error, "cannot create the directory %s", path);
}

bool files_make_directories(const char *path, Error *error) {
    char *parent = memory_strdup(path);
    bool ok = true;
    for (char *at = parent; ok && *at; at++) {
        if (*at != '/' || at == parent)
            continue;
        *at = '\0';
        ok = make_directory(parent, error);
        *at = '/';
    }
    free(parent);
    return ok && make_directory(path, error);
}

static bool read_all(int fd, const char *path, size_t limit, Text *contents, Error *error) {
    for (size_t start = contents->size; contents->size - start <= limit;) {
        text_reserve(contents, 16 << 10);
        ssize_t got =
            read(fd, contents->data + contents->size, contents->capacity - contents->size - 1);
        if (got == 0)
            return true;
        if (got > 0)
            text_truncate(contents, contents->size + got);
        else if (errno != EINTR)
            return error_errno(error, "cannot read %s", path);
    }
    return error_set(error, "%s is larger than the limit of %s", path, units_bytes(limit).text);
}

bool files_read(const char *path, size_t limit, Text *contents, Error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_errno(error, "cannot open %s", path);
    bool ok = read_all(fd, path, limit, contents, error);
    close(fd);
    return ok;
}

int files_open_plain(const char *path) {
    struct stat status;
    bool plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return plain ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
}

bool files_read_plain(const char *path, size_t limit, Text *contents) {
    int fd = files_open_plain(path);
    if (fd < 0)
        return false;
    Error ignored;
    bool ok = read_all(fd, path, limit, contents, &ignored);
    close(fd);
    return ok;
}

Str files_contents(const char *path, size_t limit, Arena *arena) {
    Text text = {0};
    if (!files_read_plain(path, limit, &text))
        text_close(&text);
    size_t size = text.size;
    return (Str){text_finish(&text, arena), size};
}

Str files_start(const char *path, size_t size, Arena *arena) {
    int fd = files_open_plain(path);
    if (fd < 0)
        return str("");
    char *start = memory_resize(NULL, size, 1);
    ssize_t got = read(fd, start, size);
    size = got > 0 ? (size_t)got : 0;
    Str kept = {arena_copy(arena, start, size), size};
    free(start);
    close(fd);
    return kept;
}

int64_t files_modified(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? units_millis(status.st_mtim) : 0;
}

int64_t files_plain_modified(const char *path) {
    struct stat status;
    bool plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    return plain ? units_millis(status.st_mtim) : 0;
}

bool files_write_all(int fd, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)data + done, size - done);
        if (wrote >= 0)
            done += wrote;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool files_replace(const char *path, Str contents, Error *error) {
    Text temporary = {0};
    text_printf(&temporary, "%s.XXXXXX", path);
    int fd = mkostemp(temporary.data, O_CLOEXEC);
    bool ok = fd >= 0 && files_write_all(fd, contents.data, contents.size) && fsync(fd) == 0 &&
              rename(temporary.data, path) == 0;
    if (!ok)
        error_errno(error, "cannot write %s", path);
    if (!ok && fd >= 0)
        unlink(temporary.data);
    if (fd >= 0)
        close(fd);
    text_close(&temporary);
    return ok;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool files_list(const char *path, Arena *arena, Strings *names, Error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return error_errno(error, "cannot list %s", path);
    size_t first = names->count;
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!str_is_one_of(str(entry->d_name), ". .."))
            vec_push(names, arena_strdup(arena, entry->d_name));
    closedir(directory);
    if (names->count > first)
        qsort(names->items + first, names->count - first, sizeof *names->items, compare_names);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

bool files_remove_tree(const char *path, Error *error) {
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT)
        return true;
    return error_errno(error, "cannot remove %s", path);
}

const char *files_search_path(Str *folders, const char *name, Arena *arena) {
    while (folders->size) {
        Str folder = str_cut(folders, ':');
        folder = folder.size ? folder : str(".");
        const char *path = arena_printf(arena, "%.*s/%s", STR_ARG(folder), name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}
