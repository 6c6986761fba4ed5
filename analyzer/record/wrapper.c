#include "bzwhy/record/wrapper.h"

#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/log_options.h"
#include "bzwhy/record/hook.h"
#include "bzwhy/record/publishing.h"
#include "obstacle.h"
#include "supervise.h"

enum { LEAST_FREE_BYTES = 64 << 20, MOST_QUEUED = 128, VERDICT_MILLIS = 3000 };

// Bazel's launcher may call tools/bazel, and that calls us again. The inner call knows our log
// flag when it sees it; where we add none, this variable tells it.
static const char RECORDING[] = "BZWHY_RECORDING";

// As late as an option can stand, since a launcher script may look at "$2", and never between
// another option and its value.
static size_t flag_position(const Call *call) {
    size_t first = call->invocation.command_index + 1, at = first;
    while (at < call->count && strcmp(call->arguments[at], "--") != 0)
        at++;
    while (at > first && call->arguments[at - 1][0] == '-' && !strchr(call->arguments[at - 1], '='))
        at--;
    return at;
}

static bool execute(const Call *call, const char *flag, Error *error) {
    Strings command = {0};
    size_t position = flag ? flag_position(call) : 0;
    vec_push(&command, call->launcher.path);
    for (size_t i = 0; i < call->count; i++) {
        vec_push(&command, call->arguments[i]);
        if (i + 1 == position)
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
    for (size_t i = 0; i < call->count; i++)
        recorded |= strstr(call->arguments[i], "execution_log") &&
                    strstr(call->arguments[i], "/bzwhy/history/");
    Error ignored;
    if (recorded || !call->surroundings.workspace || !call_parse(call, &ignored))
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

static bool ask_for_log(Recorder *recorder, Error *error) {
    Call *call = &recorder->call;
    int version = call->surroundings.version;
    const char *objection = log_objection(&call->invocation, version);
    if (objection)
        return error_set(error, "%s", objection);
    if (str_contains(call->launcher.script, "execution_log"))
        return error_set(error, "%s may ask for an execution log of its own", call->launcher.path);

    const char *offered = job_path(&recorder->history, &recorder->job, "out");
    const char *kept = job_path(&recorder->history, &recorder->job, "log");
    if (!drain_start(&recorder->drain, log_is_compact(version), offered, kept, error))
        return false;
    if (!recorder->drain.is_private && log_would_be_uploaded(&call->invocation, version))
        return error_set(error, LOG_WOULD_BE_UPLOADED);
    recorder->flag = log_default_argument(version, offered, &call->arena);
    return true;
}

// Bazel fails the build if it is asked for two logs.
static bool arrange_log(Recorder *recorder, Error *error) {
    Call *call = &recorder->call;
    if (!invocation_builds(&call->invocation))
        return true;
    recorder->own_log = invocation_own_log(&call->invocation, &call->surroundings);
    if (recorder->own_log) {
        recorder->own_log = real_path_or_same(recorder->own_log, &call->arena);
        recorder->own_log_modified = files_modified(recorder->own_log);
        return true;
    }
    if (!recorder->gap)
        recorder->gap = obstacle_recall(call);
    return recorder->gap || ask_for_log(recorder, error);
}

static bool start_recorder(Recorder *recorder, Error *error) {
    int ends[2];
    if (!os_socket_pair(ends))
        return error_errno(error, "cannot start the recorder");
    const char *log = recorder->own_log;
    if (recorder->flag && recorder->drain.pipe < 0)
        log = recorder->drain.kept;
    if (log && strcmp(recorder->call.invocation.command, "run") == 0)
        recorder->watch = watch_open(log);
    recorder->started = units_now_millis();
    pid_t child = process_fork_blocked();
    recorder->channel = ends[child != 0];
    if (child == 0) {
        recorder_run(recorder);
        _exit(0);
    }
    bool ok = child > 0 || error_errno(error, "cannot start the recorder");
    close(ends[0]);
    watch_close(&recorder->watch);
    return ok;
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
    if (ok && !recorder->flag && !getenv("BAZEL_REAL") &&
        hook_is_installed(call->surroundings.workspace))
        setenv(RECORDING, "1", 1);
    return ok;
}

static void stop_recording(Recorder *recorder) {
    drain_close(&recorder->drain);
    if (recorder->channel >= 0)
        close(recorder->channel);
    recorder->channel = -1;
    recorder->flag = NULL;
}

static void hear_verdict(Recorder *recorder, int exit_code) {
    int channel = recorder->channel;
    char byte = 0;
    drain_disown(&recorder->drain);
    send(channel, (char[]){RECORDER_EXIT, (char)exit_code}, 2, MSG_NOSIGNAL);
    while (channel_read(channel, -1, &byte) && byte != '\n')
        continue;
    Text line = {0};
    // A CI machine may vanish as soon as this returns.
    int millis = VERDICT_MILLIS + (publishing_name() ? (int)publishing_millis() : 0);
    while (channel_read(channel, millis, &byte)) {
        if (byte) {
            text_add_char(&line, byte);
            continue;
        }
        recorder->voice->verdict(text_str(&line).data);
        text_truncate(&line, 0);
        millis = VERDICT_MILLIS;
    }
    text_close(&line);
}

// Whether Bazel refused the command only because our flag was chosen for another version.
static bool flag_was_wrong(Recorder *recorder, int exit_code) {
    Call *call = &recorder->call;
    const char *used = invocation_log_flag(call->surroundings.version);
    Error ignored;
    return exit_code == BAZEL_BAD_USAGE && drain_finish(&recorder->drain) == DRAIN_UNUSED &&
           call_learn_version(call, &recorder->history, &ignored) &&
           strcmp(used, invocation_log_flag(call->surroundings.version)) != 0;
}

// Whether the command failed because of our log. If so, tells the user, and sets the gap.
static bool must_repeat(Recorder *recorder, int exit_code) {
    Call *call = &recorder->call;
    LogFailure failure;
    const char *outlook = "";
    // First, since asking for the version can overwrite Bazel's messages.
    bool is_blamed = obstacle_find(recorder, exit_code, &failure);
    if (flag_was_wrong(recorder, exit_code))
        failure.reason = "Bazel's version changed";
    else if (is_blamed)
        outlook = arena_printf(&call->arena, " Builds here are not recorded %s.",
                               obstacle_remember(call, &failure));
    else
        return false;
    recorder->gap = failure.reason;
    recorder->voice->repeat(
        arena_printf(&call->arena, LOG_FAILURE_REPEAT "%s", failure.reason, outlook));
    return true;
}

static bool run_once(Recorder *recorder, int *status, Error *error) {
    if (!start_recording(recorder, error)) {
        stop_recording(recorder);
        recorder->voice->unrecorded(error);
        return execute(&recorder->call, NULL, error);
    }
    pid_t bazel = supervise_fork(recorder->channel, &recorder->drain, status);
    // A child that cannot become Bazel returns the error, and its status becomes the parent's.
    if (bazel <= 0)
        return execute(&recorder->call, bazel == 0 ? recorder->flag : NULL, error);
    if (WIFEXITED(*status))
        hear_verdict(recorder, WEXITSTATUS(*status));
    return true;
}

static bool run(Recorder *recorder, int *status, Error *error) {
    if (!wants_recording(&recorder->call))
        return execute(&recorder->call, NULL, error);
    if (!run_once(recorder, status, error))
        return false;
    if (!recorder->flag || !WIFEXITED(*status))
        return true;
    const char *loss = drain_loss(drain_finish(&recorder->drain));
    if (loss) {
        error_write(error, "%s", loss);
        recorder->voice->unrecorded(error);
    }
    if (!must_repeat(recorder, WEXITSTATUS(*status)))
        return true;
    stop_recording(recorder);
    return run_once(recorder, status, error);
}

bool wrapper_run(const char *const *arguments, size_t count, const WrapperVoice *voice, int *status,
                 Error *error) {
    Recorder recorder = {
        .voice = voice, .job.fd = -1, .drain = NO_DRAIN, .channel = -1, .watch.fd = -1};
    archive_init_at(&recorder.history, NULL);
    bool ok = call_open(&recorder.call, arguments, count, error);
    unsetenv("BZWHY_BAZEL");
    ok = ok && run(&recorder, status, error);
    stop_recording(&recorder);
    history_close(&recorder.history);
    call_close(&recorder.call);
    return ok;
}
