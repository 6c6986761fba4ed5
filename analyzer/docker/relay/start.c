// Stands in for a container's entry point: it holds the real one back until the relay serves, and
// keeps the container alive until the host has the last log. Whatever goes wrong with either, the
// user's command runs.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "relay.h"

enum { ATTACH_MILLIS = 15 * 1000, RETRY_MILLIS = 2, FLUSH_MILLIS = 10 * 60 * 1000 };
enum { NEWS_MILLIS = 1000 };
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

static void decode_words(const char *encoded, Strings *words, Arena *arena) {
    for (Str rest = str(encoded ? encoded : ""); rest.size;) {
        Str hex = str_cut(&rest, '.');
        Text word = {0};
        for (size_t i = 0; i + 1 < hex.size; i += 2)
            text_add_char(&word, (char)strtol((char[]){hex.data[i], hex.data[i + 1], 0}, NULL, 16));
        vec_push(words, text_finish(&word, arena));
    }
}

// Waits for `fd`, which may be -1. Returns the signal by which the user gave up, or 0.
static int await(int fd, int signals, int millis) {
    struct pollfd polled[] = {{fd, POLLIN, 0}, {signals, POLLIN, 0}};
    while (poll(polled, 2, millis) > 0 && !polled[0].revents) {
        struct signalfd_siginfo info;
        if (read(signals, &info, sizeof info) == sizeof info &&
            (info.ssi_signo == SIGINT || info.ssi_signo == SIGTERM))
            return (int)info.ssi_signo;
    }
    return 0;
}

static int await_relay(int signals) {
    struct statvfs root;
    Text failure = {0};
    Error ignored;
    if (statvfs("/", &root) == 0 && root.f_flag & ST_RDONLY)
        text_add(&failure, str("the container is read-only"));
    int relay = -1, signal = 0;
    for (int64_t start = units_steady_millis(); !failure.size && relay < 0 && !signal;) {
        relay = control_ask(CONTROL_READY);
        signal = await(relay, signals, relay < 0 ? RETRY_MILLIS : ATTACH_MILLIS);
        files_read(FAILURE_PATH, sizeof ignored.message, &failure, &ignored);
        if (relay < 0 && !failure.size && units_steady_millis() - start > ATTACH_MILLIS)
            text_add(&failure, str("the host did not attach; run `bzwhy docker args` there again"));
    }
    if (failure.size)
        fprintf(stderr, "bzwhy: going on with no cache and no recording: %s\n", failure.data);
    if (relay >= 0)
        close(relay);
    text_close(&failure);
    return signal;
}

// The child shares this process group, so it has had what the terminal sent to that.
static bool is_for_child(const struct signalfd_siginfo *info) {
    return info->ssi_signo != SIGCHLD && (info->ssi_code != SI_KERNEL || info->ssi_signo == SIGHUP);
}

// Also reaps orphans, as the first process of a container must.
static int supervise(pid_t child, int signals) {
    for (struct signalfd_siginfo info;;) {
        if (read(signals, &info, sizeof info) == sizeof info && is_for_child(&info))
            kill(child, (int)info.ssi_signo);
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == child)
                return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
    }
}

static int run_child(char *const *command, int signals, const sigset_t *mask) {
    pid_t child = signals < 0 ? -1 : fork();
    if (child <= 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(command[0], command);
        int cause = errno;
        fprintf(stderr, "bzwhy: cannot run %s: %s\n", command[0], strerror(cause));
        _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
    }
    return supervise(child, signals);
}

// Returns whether our log or cache failed the container's only build, and if so why.
static bool flush_logs(int signals, Error *failure) {
    int relay = control_ask(CONTROL_FLUSH);
    if (relay < 0)
        return false;
    *failure = (Error){0};
    bool failed = !await(relay, signals, FLUSH_MILLIS) &&
                  recv(relay, failure->message, sizeof failure->message - 1, MSG_DONTWAIT) > 0;
    close(relay);
    return failed;
}

static void print_news(int signals) {
    int relay = control_ask(CONTROL_NEWS);
    if (relay < 0)
        return;
    char bytes[4096];
    await(relay, signals, NEWS_MILLIS);
    for (ssize_t got; (got = recv(relay, bytes, sizeof bytes, MSG_DONTWAIT)) > 0;)
        files_write_all(STDERR_FILENO, bytes, (size_t)got);
    close(relay);
}

static int run(char *const *command) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    int signals = signalfd(-1, &all, SFD_CLOEXEC);
    int signal = await_relay(signals);
    if (signal)
        return EXIT_SIGNALLED + signal;

    Error failure;
    int status = run_child(command, signals, &before);
    // Any other command may have done things that must not be done twice.
    if (flush_logs(signals, &failure) && (status == BAZEL_LOCAL_ERROR || status == BAZEL_CRASHED) &&
        str_is_one_of(str(basename(command[0])), "bazel bazelisk")) {
        fprintf(stderr, "bzwhy: " LOG_FAILURE_REPEAT "\n", failure.message);
        status = run_child(command, signals, &before);
        flush_logs(signals, &failure);
    }
    print_news(signals);
    return status;
}

int start_main(char **arguments) {
    Arena arena = {0};
    Strings command = {0};
    decode_words(getenv(RELAY_ENTRYPOINT_VARIABLE), &command, &arena);
    if (!*arguments)
        decode_words(getenv(RELAY_COMMAND_VARIABLE), &command, &arena);
    while (*arguments)
        vec_push(&command, *arguments++);
    vec_push(&command, NULL);
    unsetenv(RELAY_ENTRYPOINT_VARIABLE);
    unsetenv(RELAY_COMMAND_VARIABLE);

    int status = EXIT_NOT_FOUND;
    if (command.items[0])
        status = run((char *const *)command.items);
    else
        fputs("bzwhy: neither the image nor the command line names a command\n", stderr);
    vec_close(&command);
    arena_close(&arena);
    return status;
}
