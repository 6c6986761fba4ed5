#include "bzwhy/base/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/os.h"

enum { CAPTURE_LIMIT = 256 << 20 };

bool command_capture(const char *const *command, ErrorOutput errors, Text *output) {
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
    bool ok =
        posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ) == 0;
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
