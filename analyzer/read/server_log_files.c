// The log's files. Each server starts one, and another after each megabyte; 20 MB are kept.
#include <fcntl.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/read/server_log.h"

enum { FILE_LIMIT = 256 << 20, STAMP_SIZE = 19 };

typedef struct {
    const char *path;
    int64_t written;
    char first_stamp[STAMP_SIZE];
} LogFile;

typedef VEC(LogFile) LogFiles;

// Their names have local times, after a host name that differs from one container to the next.
static int compare_files(const void *left, const void *right) {
    const LogFile *a = left, *b = right;
    int order = memcmp(a->first_stamp, b->first_stamp, STAMP_SIZE);
    return order ? order : strcmp(a->path, b->path);
}

static bool probe(LogFile *file, int64_t since) {
    file->written = files_plain_modified(file->path);
    int fd = file->written && file->written >= since ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    bool ok = read(fd, file->first_stamp, STAMP_SIZE) > 0;
    close(fd);
    return ok;
}

static LogFiles list_files(const char *output_base, int64_t since, Arena *arena) {
    Strings names = {0};
    LogFiles files = {0};
    Error ignored;
    files_list(output_base, arena, &names, &ignored);
    vec_each (name, &names) {
        LogFile file = {.path = arena_printf(arena, "%s/%s", output_base, *name)};
        if (str_starts(str(*name), "java.log.") && probe(&file, since))
            arena_push(arena, &files, file);
    }
    vec_close(&names);
    // Otherwise it is a link to the newest, or in a copy, the newest again.
    LogFile only = {.path = arena_printf(arena, "%s/java.log", output_base)};
    if (!files.count && probe(&only, since))
        arena_push(arena, &files, only);
    vec_sort(&files, compare_files);
    return files;
}

int64_t server_log_last_written(const char *output_base) {
    Arena arena = {0};
    LogFiles files = list_files(output_base, 0, &arena);
    int64_t written = files.count ? vec_last(&files)->written : 0;
    arena_close(&arena);
    return written;
}

void server_log_read(ServerLog *log, const char *output_base, int64_t since) {
    Arena arena = {0};
    Text text = {0};
    Error ignored;
    LogFiles files = list_files(output_base, since, &arena);
    vec_each (file, &files) {
        text_truncate(&text, 0);
        if (files_read(file->path, FILE_LIMIT, &text, &ignored))
            server_log_add(log, text_str(&text));
    }
    text_close(&text);
    arena_close(&arena);
}
