#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"

int process_fork_orphan(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child == 0) {
        pid_t grandchild = fork();
        if (grandchild == 0)
            return 0;
        _exit(grandchild < 0);
    }
    int status = 0;
    if (child > 0)
        waitpid(child, &status, 0);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return child > 0 && status == 0 ? 1 : -1;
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

void watch_close(Watch *watch) {
    if (watch->ended >= 0)
        close(watch->ended);
    if (watch->written >= 0)
        close(watch->written);
    *watch = (Watch){-1, -1, NULL};
}

// The directory is watched, since the file may not exist yet.
static bool watch_file(Watch *watch, const char *path) {
    char *directory = memory_strdup(path);
    watch->name = strrchr(path, '/') + 1;
    directory[watch->name - path] = '\0';
    watch->written = os_watch_directory(directory);
    free(directory);
    return watch->written >= 0;
}

bool watch_open(Watch *watch, const char *path) {
    *watch = (Watch){os_watch_self(), -1, NULL};
    if (watch->ended >= 0 && (!path || watch_file(watch, path)))
        return true;
    watch_close(watch);
    return false;
}
