#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#include "bzwhy/memory.h"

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
    closefrom(highest + 1);
}

void watch_close(Watch *watch) {
    if (watch->ended >= 0)
        close(watch->ended);
    if (watch->written >= 0)
        close(watch->written);
    *watch = (Watch){-1, -1, NULL};
}

#if defined(__linux__) && defined(SYS_pidfd_open)

void process_follow_parent(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
}

// The directory is watched, since the file may not exist yet.
static bool watch_file(Watch *watch, const char *path) {
    char *directory = memory_strdup(path);
    watch->name = strrchr(path, '/') + 1;
    directory[watch->name - path] = '\0';
    watch->written = inotify_init1(IN_CLOEXEC);
    bool ok =
        watch->written >= 0 && inotify_add_watch(watch->written, directory, IN_CLOSE_WRITE) >= 0;
    free(directory);
    return ok;
}

bool watch_open(Watch *watch, const char *path) {
    *watch = (Watch){(int)syscall(SYS_pidfd_open, getpid(), 0), -1, NULL};
    if (watch->ended >= 0 && (!path || watch_file(watch, path)))
        return true;
    watch_close(watch);
    return false;
}

bool watch_saw_file(const Watch *watch) {
    _Alignas(struct inotify_event) char events[4096];
    ssize_t size = read(watch->written, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        if (event->len && strcmp(event->name, watch->name) == 0)
            return true;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return false;
}

#else

void process_follow_parent(pid_t parent) {
    (void)parent;
}

bool watch_open(Watch *watch, const char *path) {
    (void)path;
    *watch = (Watch){-1, -1, NULL};
    return false;
}

bool watch_saw_file(const Watch *watch) {
    (void)watch;
    return false;
}

#endif
