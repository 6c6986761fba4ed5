#include "bzwhy/record/wrapper.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/log_options.h"
#include "bzwhy/record/hook.h"
#include "drain.h"
#include "recorder.h"

enum {
    LEAST_FREE_BYTES = 64 << 20,
    MOST_QUEUED = 128,
    ANSWER_MILLIS = 1000,
    VERDICT_MILLIS = 3000
};

// Bazel's launcher may call tools/bazel, and that calls us again. The inner call knows our log
// flag when it sees it; where we add none, this variable tells it.
static const char RECORDING[] = "BZWHY_RECORDING";

static bool execute(const Call *call, const char *flag, Error *error) {
    Strings command = {0};
    vec_push(&command, call->launcher.path);
    for (size_t i = 0; i < call->count; i++) {
        vec_push(&command, call->arguments[i]);
        if (flag && i == call->invocation.command_index)
            vec_push(&command, flag);
    }
    vec_push(&command, NULL);
    execvp(call->launcher.path, (char *const *)command.items);
    error_errno(error, "cannot run %s", call->launcher.path);
    vec_close(&command);
    return false;
}

static bool wants_recording(Call *call) {
    bool recorded = getenv(RECORDING);
    unsetenv(RECORDING);
    Error ignored;
    if (recorded || !call->surroundings.workspace || !call_parse(call, &ignored))
        return false;
    const char *log = invocation_own_log(&call->invocation, &call->surroundings);
    if (log && strstr(log, "/bzwhy/history/"))
        return false;
    return invocation_builds(&call->invocation) ||
           (call->invocation.command && strcmp(call->invocation.command, "clean") == 0);
}

static bool has_room(History *history, Error *error) {
    struct statvfs disk;
    if (statvfs(history->directory, &disk) == 0 && disk.f_blocks &&
        (uint64_t)disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES)
        return error_set(error, "the disk that holds %s is full", history->directory);
    return queue_length(history) < MOST_QUEUED ||
           error_set(error, "earlier builds could not be stored; `bzwhy history` says why");
}

// Bazel fails the build if it cannot create the log, or is asked for two.
static bool arrange_log(Recorder *recorder, Error *error) {
    Call *call = &recorder->call;
    if (!invocation_builds(&call->invocation))
        return true;
    recorder->own_log = invocation_own_log(&call->invocation, &call->surroundings);
    if (recorder->own_log) {
        recorder->own_log = real_path_or_same(recorder->own_log, &call->arena);
        recorder->own_log_modified = archive_modified(recorder->own_log);
        return true;
    }
    const Options *startup = &call->invocation.startup;
    const Option *policy = options_find(startup->items, startup->count, "invocation_policy");
    if (policy && strstr(policy->text, "execution_log"))
        return error_set(error, "its invocation policy may ask for an execution log");
    if (str_contains(call->launcher.script, "execution_log"))
        return error_set(error, "%s may ask for an execution log of its own", call->launcher.path);

    const char *flag = invocation_log_flag(call->surroundings.version);
    const char *log = job_path(&recorder->history, &recorder->job, "log");
    bool compact = strstr(flag, "compact");
    const char *path = compact ? log : job_path(&recorder->history, &recorder->job, "pipe");
    recorder->flag = arena_printf(&call->arena, "--%s=%s", flag, path);
    if (!compact)
        return (recorder->drain = drain_start(path, log, error)) >= 0;
    int fd = open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return (fd >= 0 && close(fd) == 0) || error_errno(error, "cannot create %s", log);
}

static bool can_step_aside(Recorder *recorder) {
    const char *log = recorder->own_log;
    if (!log && recorder->drain < 0)
        log = job_path(&recorder->history, &recorder->job, "log");
    return strcmp(recorder->call.invocation.command, "run") == 0 &&
           watch_open(&recorder->watch, log);
}

static bool start_recorder(Recorder *recorder, Error *error) {
    int ends[2] = {-1, -1};
    if (!can_step_aside(recorder) && !os_socket_pair(ends))
        return error_errno(error, "cannot start the recorder");
    recorder->started = archive_now();
    int side = process_fork_orphan();
    recorder->channel = ends[side != 0];
    if (side == 0) {
        recorder_run(recorder);
        _exit(0);
    }
    if (ends[0] >= 0)
        close(ends[0]);
    return side > 0 || error_errno(error, "cannot start the recorder");
}

static bool start_recording(Recorder *recorder, Error *error) {
    Call *call = &recorder->call;
    History *history = &recorder->history;
    history_close(history);
    bool ok = archive_init(history, call->surroundings.workspace, error) &&
              archive_create(history, error) && has_room(history, error) &&
              call_learn_version(call, history, error) &&
              job_create(history, &recorder->job, error) && arrange_log(recorder, error) &&
              start_recorder(recorder, error);
    if (!ok && recorder->job.entry.job)
        job_remove(history, &recorder->job);
    job_close(&recorder->job);
    watch_close(&recorder->watch);
    if (recorder->drain >= 0)
        close(recorder->drain);
    recorder->drain = -1;
    if (ok && !recorder->flag && !getenv("BAZEL_REAL") &&
        hook_is_installed(call->surroundings.workspace))
        setenv(RECORDING, "1", 1);
    return ok;
}

static bool await_byte(int channel, int millis, char *byte) {
    return poll(&(struct pollfd){channel, POLLIN, 0}, 1, millis) > 0 && read(channel, byte, 1) == 1;
}

// Bazel takes a third interrupt as an order to kill its server, so one that it got along with the
// rest of our process group, as from Ctrl-C, must not reach it twice.
static void pass_signal(int channel, pid_t bazel, int number) {
    char shared = 0;
    if (send(channel, &(char){(char)number}, 1, MSG_NOSIGNAL) == 1)
        await_byte(channel, ANSWER_MILLIS, &shared);
    if (!shared)
        kill(bazel, number);
}

static void do_nothing(int number) {
    (void)number;
}

static bool supervise(const Recorder *recorder, int *status, Error *error) {
    static const int passed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD};
    sigset_t signals, mask_before;
    struct sigaction action_before;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(passed); i++)
        sigaddset(&signals, passed[i]);
    sigprocmask(SIG_BLOCK, &signals, &mask_before);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, &action_before);

    pid_t self = getpid();
    pid_t bazel = fork();
    for (int number; bazel > 0 && waitpid(bazel, status, WNOHANG) == 0;)
        if (sigwait(&signals, &number) == 0 && number != SIGCHLD)
            pass_signal(recorder->channel, bazel, number);
    sigaction(SIGCHLD, &action_before, NULL);
    sigprocmask(SIG_SETMASK, &mask_before, NULL);
    if (bazel == 0)
        os_follow_parent(self);
    // A child that cannot become Bazel returns the error, and its status becomes the parent's.
    return bazel > 0 || execute(&recorder->call, bazel == 0 ? recorder->flag : NULL, error);
}

static void hear_verdict(Recorder *recorder, int exit_code) {
    int channel = recorder->channel;
    char byte = 0;
    send(channel, (char[]){RECORDER_EXIT, (char)exit_code}, 2, MSG_NOSIGNAL);
    while (await_byte(channel, -1, &byte) && byte != '\n')
        continue;
    Text line = {0};
    while (await_byte(channel, VERDICT_MILLIS, &byte))
        text_add_char(&line, byte);
    if (line.size)
        recorder->voice->verdict(line.data);
    text_close(&line);
}

// Whether Bazel refused the command only because our flag was chosen for another version.
static bool flag_was_wrong(Recorder *recorder, int exit_code) {
    Call *call = &recorder->call;
    const char *used = invocation_log_flag(call->surroundings.version);
    Error ignored;
    return exit_code == BAZEL_BAD_USAGE && recorder->flag &&
           call_learn_version(call, &recorder->history, &ignored) &&
           strcmp(used, invocation_log_flag(call->surroundings.version)) != 0;
}

static bool run(Recorder *recorder, int *status, Error *error) {
    if (!wants_recording(&recorder->call))
        return execute(&recorder->call, NULL, error);
    if (!start_recording(recorder, error)) {
        recorder->voice->unrecorded(error);
        return execute(&recorder->call, NULL, error);
    }
    if (recorder->channel < 0)
        return execute(&recorder->call, recorder->flag, error);
    if (!supervise(recorder, status, error))
        return false;
    if (!WIFEXITED(*status))
        return true;
    hear_verdict(recorder, WEXITSTATUS(*status));
    return !flag_was_wrong(recorder, WEXITSTATUS(*status)) || execute(&recorder->call, NULL, error);
}

bool wrapper_run(const char *const *arguments, size_t count, const WrapperVoice *voice, int *status,
                 Error *error) {
    Recorder recorder = {
        .voice = voice, .job.fd = -1, .drain = -1, .channel = -1, .watch = {-1, -1, NULL}};
    archive_init_at(&recorder.history, NULL);
    bool ok = call_open(&recorder.call, arguments, count, error);
    unsetenv("BZWHY_BAZEL");
    ok = ok && run(&recorder, status, error);
    if (recorder.channel >= 0)
        close(recorder.channel);
    history_close(&recorder.history);
    call_close(&recorder.call);
    return ok;
}
