#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"

pid_t process_fork_blocked(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child != 0)
        sigprocmask(SIG_SETMASK, &before, NULL);
    return child;
}

void process_keep_only(const int *kept, size_t count) {
    int highest = STDERR_FILENO;
    for (size_t i = 0; i < count; i++)
        highest = kept[i] > highest ? kept[i] : highest;
    for (int fd = 0; fd <= highest; fd++) {
        bool keep = false;
        for (size_t i = 0; i < count; i++)
            keep |= kept[i] == fd;
        if (!keep)
            close(fd);
        if (!keep && fd <= STDERR_FILENO)
            open("/dev/null", O_RDWR);
    }
    os_close_from(highest + 1);
}

// The directory is watched, since the file may not exist yet.
Watch watch_open(const char *path) {
    char *directory = memory_strdup(path);
    const char *name = strrchr(path, '/') + 1;
    directory[name - path] = '\0';
    Watch watch = {os_watch_directory(directory), name};
    free(directory);
    return watch;
}

void watch_close(Watch *watch) {
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}
