#include "docker_host.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "cli.h"

enum { LOG_LIMIT = 1 << 20 };

const char *docker_own_path(void) {
    static char path[PATH_MAX];
    size_t size = sizeof path;
    return *path || uv_exepath(path, &size) == 0 ? path : "bzwhy";
}

// `output` replaces the child's standard output unless it is -1.
static pid_t spawn_self(const char *verb, const char *mode, const char *container,
                        const DockerOptions *options, int output) {
    Strings words = {0};
    const char *fixed[] = {docker_own_path(), "docker", verb, mode};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        vec_push(&words, fixed[i]);
    if (options && options->prefix) {
        vec_push(&words, "--prefix");
        vec_push(&words, options->prefix);
    }
    if (options && options->no_cache)
        vec_push(&words, "--no-cache");
    if (options && options->may_invalidate)
        vec_push(&words, "--yes");
    vec_push(&words, "--");
    vec_push(&words, container);
    vec_push(&words, NULL);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (output >= 0)
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    pid_t child;
    int failure =
        posix_spawnp(&child, docker_own_path(), &actions, NULL, (char **)words.items, environ);
    if (failure)
        cli_note("cannot run %s: %s", docker_own_path(), strerror(failure));
    posix_spawn_file_actions_destroy(&actions);
    vec_close(&words);
    return failure ? -1 : child;
}

static pid_t attach(const char *container, const DockerOptions *options) {
    return spawn_self("attach", "--foreground", container, options, -1);
}

static void note(const char *text) {
    cli_note("%s", text);
}

static void say(const char *text) {
    cli_print(str(text));
    cli_print(str("\n"));
}

// Lets go of the caller's terminal or pipes, which ends its wait.
static void say_and_leave(const char *text) {
    say(text);
    Arena arena = {0};
    Error ignored;
    const char *path = docker_log_path(&arena, &ignored);
    int log = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (log < 0)
        log = open("/dev/null", O_WRONLY);
    if (lseek(log, 0, SEEK_END) > LOG_LIMIT && ftruncate(log, 0) != 0)
        cli_note("cannot shorten %s", path);
    if (chdir("/") != 0)
        cli_note("cannot leave the current directory");
    dup2(log, STDERR_FILENO);
    dup2(log, STDOUT_FILENO);
    close(log);
    arena_close(&arena);
}

DockerHost docker_host(bool detached) {
    signal(SIGPIPE, SIG_IGN);
    if (detached) {
        setsid();
        os_close_from(STDERR_FILENO + 1);
    }
    return (DockerHost){docker_own_path(), note, detached ? say_and_leave : say, attach};
}

bool docker_host_detach(const char *verb, const char *container, const DockerOptions *options,
                        Text *said) {
    int ends[2];
    if (!os_pipe(ends)) {
        cli_note("cannot create a pipe: %s", strerror(errno));
        return false;
    }
    pid_t child = spawn_self(verb, "--detached", container, options, ends[1]);
    close(ends[1]);
    char bytes[1024];
    for (ssize_t got; (got = read(ends[0], bytes, sizeof bytes)) > 0;)
        text_add(said, (Str){bytes, (size_t)got});
    close(ends[0]);
    if (child > 0 && !said->size)
        waitpid(child, NULL, 0);
    return said->size > 0;
}

void docker_client_exec(const Strings *arguments, Error *error) {
    Strings words = {0};
    vec_push(&words, "docker");
    vec_each (argument, arguments)
        vec_push(&words, *argument);
    vec_push(&words, NULL);
    execvp(words.items[0], (char **)words.items);
    if (errno == ENOENT) {
        words.items[0] = "podman";
        execvp(words.items[0], (char **)words.items);
    }
    error_errno(error, "cannot run docker or podman");
    vec_close(&words);
}

int docker_client_run(const Strings *arguments) {
    pid_t child = fork();
    if (child == 0) {
        Error error;
        dup2(STDERR_FILENO, STDOUT_FILENO);
        docker_client_exec(arguments, &error);
        _exit(cli_fail(&error));
    }
    int status = 0;
    bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    return exited ? WEXITSTATUS(status) : EXIT_BAD_INPUT;
}
