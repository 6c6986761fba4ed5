#include "supervise.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"

enum { ANSWER_MILLIS = 1000 };

bool channel_read(int channel, int millis, char *byte) {
    return poll(&(struct pollfd){channel, POLLIN, 0}, 1, millis) > 0 && read(channel, byte, 1) == 1;
}

// Bazel takes a third interrupt as an order to kill its server, so one that it got along with the
// rest of our process group, as from Ctrl-C, must not reach it twice.
static void pass_signal(int channel, pid_t bazel, int number) {
    char shared = 0;
    if (send(channel, &(char){(char)number}, 1, MSG_NOSIGNAL) == 1)
        channel_read(channel, ANSWER_MILLIS, &shared);
    if (!shared || getpgid(bazel) != getpgrp())
        kill(bazel, number);
}

static void do_nothing(int number) {
    (void)number;
}

pid_t supervise_fork(int channel, Drain *drain, int *status) {
    static const int awaited[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT,  SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGABRT, SIGWINCH, SIGCHLD};
    sigset_t signals, mask_before;
    struct sigaction action_before;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &mask_before);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, &action_before);

    pid_t self = getpid();
    pid_t bazel = fork();
    for (int number; bazel > 0 && waitpid(bazel, status, WNOHANG) == 0;) {
        drain_revive(drain);
        if (sigwait(&signals, &number) == 0 && number != SIGCHLD)
            pass_signal(channel, bazel, number);
    }
    sigaction(SIGCHLD, &action_before, NULL);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    if (bazel == 0)
        os_follow_parent(self);
    return bazel;
}
