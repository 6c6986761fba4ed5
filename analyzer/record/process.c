#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"

enum { CAPTURE_LIMIT = 16 << 20 };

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

bool process_capture(const char *const *command, ErrorOutput errors, Text *output) {
    int ends[2];
    if (!os_pipe(ends))
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (errors == ERRORS_CAPTURED)
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    else if (errors == ERRORS_DROPPED)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool ok = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char block[4096];
    for (ssize_t got;
         output->size < CAPTURE_LIMIT && (got = read(ends[0], block, sizeof block)) > 0;)
        text_add(output, (Str){block, (size_t)got});
    close(ends[0]);
    // With SIGCHLD ignored there is no status, and the output must speak for itself.
    int status = 0;
    if (ok)
        waitpid(child, &status, 0);
    return ok && status == 0;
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
