// The log's files. Each server starts one, and another after each megabyte; 20 MB are kept.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/read/server_log.h"

enum { FILE_LIMIT = 256 << 20, STAMP_SIZE = 19 };

typedef struct {
    const char *path;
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
    int fd = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    bool wanted = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                  units_micros(status.st_mtim) / 1000 >= since &&
                  read(fd, file->first_stamp, STAMP_SIZE) >= 0;
    close(fd);
    return wanted;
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

bool server_log_exists(const char *output_base) {
    Arena arena = {0};
    bool exists = list_files(output_base, 0, &arena).count > 0;
    arena_close(&arena);
    return exists;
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
