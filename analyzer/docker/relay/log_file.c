// Each build writes its log to a path of its own, so builds that overlap cannot be confused. Bazel
// closes the log once, when it is complete. The files are reached as the client's user, who alone
// may read them.
#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "bzwhy/bazel/log_options.h"
#include "relay.h"

// A full disk under the log fails the build on old versions.
enum { SPARE_DISK = 256 << 20 };

static const char DISK_IS_FULL[] = "the container's disk is nearly full";

static bool has_spare_disk(uint64_t bytes) {
    struct statvfs disk;
    return statvfs(LOGS_PATH, &disk) != 0 || (uint64_t)disk.f_bavail * disk.f_frsize >= bytes;
}

static const char *create(LogFile *log, Plan *plan) {
    Arena *arena = &plan->client.arena;
    log->directory = mkdtemp(arena_strdup(arena, LOGS_PATH "/XXXXXX"));
    if (!log->directory)
        return arena_printf(arena, "cannot create a folder for its log: %s", strerror(errno));
    log->offered = log->path = arena_printf(arena, "%s/log", log->directory);
    if (!log_would_be_uploaded(&plan->invocation, plan->client.version))
        return NULL;
    Error ignored;
    log->offered = arena_printf(arena, "%s/out", log->directory);
    private_log_open(&log->private, log->offered, log->path, &ignored);
    return log->private.lease < 0 ? LOG_WOULD_BE_UPLOADED : NULL;
}

static const char *watch(LogFile *log, int notifications, Arena *arena) {
    const char *parent = arena_copy(arena, log->path, (size_t)(basename(log->path) - log->path));
    log->watch = inotify_add_watch(notifications, parent, IN_CLOSE_WRITE);
    return log->watch < 0 ? arena_printf(arena, "cannot watch %s: %s", parent, strerror(errno))
                          : NULL;
}

const char *log_file_open(LogFile *log, Plan *plan, int notifications) {
    if (!has_spare_disk(SPARE_DISK))
        return DISK_IS_FULL;
    identity_assume(&plan->client.identity);
    log->path = plan->own_log;
    const char *gap = log->path ? NULL : create(log, plan);
    if (log->path && !gap)
        gap = watch(log, notifications, &plan->client.arena);
    identity_assume(NULL);
    return gap;
}

// A log that is about to fill the disk is given up, and emptied for as long as Bazel writes it.
const char *log_file_tend(LogFile *log, const Client *client) {
    if (!log->directory)
        return NULL;
    identity_assume(&client->identity);
    private_log_serve(&log->private);
    bool is_emptied = !has_spare_disk(SPARE_DISK / 2) && truncate(log->path, 0) == 0;
    identity_assume(NULL);
    if (!is_emptied)
        return NULL;
    log->watch = -1;
    return DISK_IS_FULL;
}

bool log_file_was_begun(const LogFile *log, const Client *client, struct timespec since) {
    struct stat status;
    identity_assume(&client->identity);
    bool exists = stat(log->path, &status) == 0;
    identity_assume(NULL);
    return exists &&
           (status.st_mtim.tv_sec != since.tv_sec ? status.st_mtim.tv_sec > since.tv_sec
                                                  : status.st_mtim.tv_nsec > since.tv_nsec);
}

// The user's next build will overwrite their log. None can start during the copy, since it would
// wait at the gate. Takes over `file`.
static int copy_log(int file, off_t size) {
    char path[] = LOGS_PATH "/XXXXXX";
    int copy = mkostemp(path, O_CLOEXEC);
    off_t done = 0;
    if (copy >= 0 && unlink(path) == 0)
        while (done < size && sendfile(copy, file, &done, 1 << 30) > 0)
            continue;
    close(file);
    if (copy >= 0 && done == size && lseek(copy, 0, SEEK_SET) == 0)
        return copy;
    if (copy >= 0)
        close(copy);
    return -1;
}

int log_file_take(const LogFile *log, const Client *client, off_t *size, const char **gap) {
    identity_assume(&client->identity);
    int file = open(log->path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (log->directory)
        unlink(log->path);
    identity_assume(NULL);

    struct stat status = {0};
    bool is_file = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    bool fits = (uint64_t)status.st_size <= RELAY_LOG_LIMIT;
    *size = status.st_size;
    *gap = fits ? "its log could not be read" : "its log is too large";
    if (is_file && fits)
        return log->directory ? file : copy_log(file, *size);
    if (file >= 0)
        close(file);
    return -1;
}

void log_file_close(LogFile *log, const Client *client) {
    Error ignored;
    identity_assume(&client->identity);
    if (log->private.offered)
        private_log_close(&log->private);
    if (log->directory)
        files_remove_tree(log->directory, &ignored);
    identity_assume(NULL);
}
