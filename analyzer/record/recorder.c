#include "recorder.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base_state.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/bazel/version.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/repair.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/record/ingest.h"
#include "bzwhy/record/prediction.h"
#include "bzwhy/record/publishing.h"
#include "cache_failure.h"
#include "definitions_file.h"
#include "timing.h"

enum { UNKNOWN_EXIT = -1, SIGNAL_MILLIS = 10, BACKGROUND_NICENESS = 5 };

static bool take_signal(int number) {
    sigset_t signals;
    sigpending(&signals);
    if (!sigismember(&signals, number))
        return false;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    return sigwait(&signals, &number) == 0;
}

// No rebuild takes longer than all that was ever built, so a small project is spared the work.
static bool may_be_costly(const Recorder *recorder) {
    int64_t costly = recorder->voice->costly_millis, millis = 0;
    vec_each (entry, &recorder->history.entries)
        millis += entry->ran.millis;
    return costly < INT64_MAX && (!recorder->index_is_current || millis >= costly);
}

// In a process that outlives its caller, since a log whose readers are killed is given up.
static bool ingest_apart(History *history) {
    signal(SIGCHLD, SIG_DFL); // if it is ignored, there is no status
    pid_t child = fork();
    if (child == 0) {
        Error ignored;
        process_keep_only(NULL, 0);
        setsid();
        bool ok = ingest_queue(history, &ignored);
        history_release(history);
        _exit(!ok);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// This is killed when the build ends.
static void warn(Recorder *recorder) {
    History *history = &recorder->history;
    PredictionReport prediction;
    Error ignored;
    process_keep_only((int[]){STDERR_FILENO}, 1);
    if ((!recorder->index_is_current && !ingest_apart(history)) || !repair_lock(history, &ignored))
        return;
    history_refresh_timeline(history);
    if (prediction_for_job(&recorder->call, history, &recorder->job, &prediction, &ignored) &&
        prediction_is_alarming(&prediction, recorder->voice->costly_millis))
        recorder->voice->warn(&prediction);
}

static pid_t start_warning(Recorder *recorder) {
    if (!invocation_builds(&recorder->call.invocation) || !may_be_costly(recorder))
        return -1;
    pid_t child = fork();
    if (child == 0) {
        warn(recorder);
        _exit(0);
    }
    return child;
}

// In a process of its own, which may outlast a short build.
static void start_noting_definitions(Recorder *recorder) {
    if (!invocation_builds(&recorder->call.invocation) || fork() != 0)
        return;
    process_keep_only(NULL, 0);
    definitions_note(&recorder->history, recorder->call.surroundings.workspace);
    archive_hand_over(&recorder->history);
    _exit(0);
}

// Answers one message. Returns false after the last, which sets `exit_code`.
static bool hear_wrapper(int channel, int *exit_code) {
    unsigned char message;
    if (read(channel, &message, 1) != 1) {
        *exit_code = BAZEL_INTERRUPTED;
        return false;
    }
    if (message == RECORDER_EXIT) {
        *exit_code = read(channel, &message, 1) == 1 ? message : UNKNOWN_EXIT;
        return false;
    }
    if (message == SIGINT || message == SIGTERM || message == SIGHUP)
        *exit_code = BAZEL_INTERRUPTED;
    // The kernel signals a group one process after another.
    bool shared = take_signal(message) || (poll(NULL, 0, SIGNAL_MILLIS), take_signal(message));
    send(channel, &(char){shared}, 1, MSG_NOSIGNAL);
    return true;
}

// The build of `bazel run` is over when Bazel closes the log, just before it starts the program.
// Returns whether the command has ended too.
static bool await_build(const Recorder *recorder, int *exit_code) {
    const Watch *watch = &recorder->watch;
    bool is_run = strcmp(recorder->call.invocation.command, "run") == 0;
    struct pollfd events[] = {{recorder->channel, POLLIN, 0},
                              {watch->fd, POLLIN, 0},
                              {is_run && watch->fd < 0 ? recorder->drain.channel : -1, POLLIN, 0}};
    while (poll(events, COUNT_OF(events), -1) > 0) {
        if (events[0].revents && !hear_wrapper(recorder->channel, exit_code))
            return true;
        if ((events[1].revents && os_watch_saw(watch->fd, watch->name)) || events[2].revents)
            return false;
    }
    return false;
}

// Returns in a new process, while this one goes on answering the wrapper.
static void leave_wrapper(Recorder *recorder) {
    if (fork() > 0) {
        process_keep_only(&recorder->channel, 1);
        for (int ignored; hear_wrapper(recorder->channel, &ignored);)
            continue;
        _exit(0);
    }
    close(recorder->channel);
    recorder->channel = -1;
}

// Returns why the log is not in the queue, or NULL.
static const char *copy_own_log(Recorder *recorder, const char *log) {
    struct stat status;
    if (stat(recorder->own_log, &status) == 0 && !S_ISREG(status.st_mode))
        return "the log that it asked for is not a regular file";
    if (files_modified(recorder->own_log) == recorder->own_log_modified)
        return NULL;
    int fd = open(recorder->own_log, O_RDONLY | O_CLOEXEC);
    bool ok = fd >= 0 && drain_store(fd, log);
    if (fd >= 0)
        close(fd);
    return ok ? NULL : "the log that it asked for could not be copied";
}

static const char *drain_gap(Recorder *recorder) {
    // A private log is served until the program of `bazel run` ends.
    bool is_served = recorder->channel < 0 && recorder->watch.fd >= 0;
    return is_served ? NULL : drain_loss(drain_finish(&recorder->drain));
}

// Returns whether there is one.
static bool collect_log(Recorder *recorder, int exit_code) {
    HistoryEntry *entry = &recorder->job.entry;
    const char *log = job_path(&recorder->history, &recorder->job, "log");
    if (recorder->own_log)
        entry->gap = copy_own_log(recorder, log);
    else
        entry->gap = recorder->flag ? drain_gap(recorder) : recorder->gap;
    struct stat status;
    if (!entry->gap && stat(log, &status) == 0 && status.st_size > 0)
        return true;
    unlink(log);
    // A build that fails before its first action writes none.
    if (exit_code == 0 && !entry->gap && invocation_builds(&recorder->call.invocation))
        entry->gap = "Bazel wrote no log";
    return false;
}

// A launcher can come to start another Bazel in ways that its fingerprint misses.
static void check_version(Recorder *recorder, bool suspect) {
    Build *build = &recorder->job.entry.build;
    const char *version = output_base_version(build->output_base, &recorder->history.arena);
    if (version_number(version) && strcmp(version, recorder->call.version) != 0) {
        build->bazel_version = build_keep(build, version);
        suspect = true;
    }
    if (suspect)
        unlink(recorder->call.version_file);
}

static void begin_job(Recorder *recorder) {
    Job *job = &recorder->job;
    Error ignored;
    recorder->index_is_current = queue_length(&recorder->history) == 1;
    archive_read_index(&recorder->history, &ignored);
    call_describe(&recorder->call, &recorder->history, job);
    job->entry.build.start_seconds = number_of(recorder->started / 1000);
    job->entry.finished = recorder->started;
    job_write(&recorder->history, job, &ignored);
}

static void finish_job(Recorder *recorder, int exit_code) {
    Job *job = &recorder->job;
    History *history = &recorder->history;
    job->entry.finished = units_now_millis();
    job->entry.wall_millis = job->entry.finished - recorder->started;
    if (exit_code != UNKNOWN_EXIT)
        job->entry.build.exit_code = number_of(exit_code);
    bool logged = collect_log(recorder, exit_code);
    timing_keep_profile(history, job, recorder->channel < 0);
    cache_failure_record(history, &job->entry.build);
    base_state_confirm(history, &recorder->call, job, recorder->started);
    check_version(recorder, recorder->flag && !logged &&
                                (exit_code == BAZEL_BAD_USAGE || exit_code == UNKNOWN_EXIT));
    Error ignored;
    if (!job_write(history, job, &ignored))
        job_remove(history, job);
    archive_hand_over(history);
}

// An idle compact log holds some 70 bytes, and one spawn takes more than that.
static bool may_deserve_verdict(Recorder *recorder, int exit_code) {
    struct stat log;
    return exit_code != BAZEL_INTERRUPTED &&
           recorder->job.entry.wall_millis * 2 >= recorder->voice->costly_millis &&
           stat(job_path(&recorder->history, &recorder->job, "log"), &log) == 0 &&
           log.st_size > 150;
}

// Running tests again, as with another --test_filter, is no rebuild.
static const char *verdict(History *history, const char *job, int64_t costly_millis) {
    vec_each (entry, &history->entries) {
        if (strcmp(entry->job, job) != 0)
            continue;
        const HistoryCause *worst = NULL;
        Cost lost = {0};
        vec_each (cause, &entry->causes) {
            if (cause->only_tests || cause->kind == CAUSE_SOURCE ||
                cause->kind == CAUSE_GENERATED || cause_is_first_run(cause->kind))
                continue;
            worst = worst ? worst : cause;
            cost_include(&lost, cause->cost);
        }
        if (worst && lost.millis >= costly_millis)
            return arena_printf(&history->arena, "%s (%s) ran again. %s. Run `bzwhy` for more.",
                                units_of(lost.spawns, "action").text,
                                units_duration(lost.millis).text, worst->title);
    }
    return NULL;
}

// `line` may be NULL.
static void tell_user(const Recorder *recorder, int channel, const char *line) {
    if (line && channel >= 0)
        send(channel, line, strlen(line) + 1, MSG_NOSIGNAL);
    else if (line)
        recorder->voice->verdict(line);
}

static void leave_user(const Watch *watch) {
    // Closing the watch takes the kernel some 10 ms, which nobody should wait for.
    process_keep_only(&watch->fd, 1);
    setsid();
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
}

void recorder_run(Recorder *recorder) {
    drain_disown(&recorder->drain);
    int kept[] = {STDERR_FILENO, recorder->channel, recorder->job.fd, recorder->drain.channel,
                  recorder->watch.fd};
    process_keep_only(kept, COUNT_OF(kept));
    begin_job(recorder);
    start_noting_definitions(recorder);
    pid_t warner = start_warning(recorder);
    int exit_code = UNKNOWN_EXIT;
    bool ended = await_build(recorder, &exit_code);
    if (warner > 0)
        kill(warner, SIGKILL);
    if (!ended)
        leave_wrapper(recorder);
    int channel = recorder->channel;
    finish_job(recorder, exit_code);
    bool publishes = publishing_name() && invocation_builds(&recorder->call.invocation) &&
                     exit_code != BAZEL_INTERRUPTED;
    bool awaited = publishes || may_deserve_verdict(recorder, exit_code);
    const char *name = recorder->job.entry.job;
    job_unlock(&recorder->job);
    job_close(&recorder->job);
    if (channel >= 0)
        send(channel, "\n", 1, MSG_NOSIGNAL);
    if (!awaited)
        leave_user(&recorder->watch);

    Error ignored;
    History *history = &recorder->history;
    bool settled = ingest_queue(history, &ignored);
    if (publishes)
        tell_user(recorder, channel,
                  publishing_send_job(history, name, &recorder->call.invocation.options));
    history_release(history);
    if (awaited)
        redact_number_entries(history);
    const char *line =
        settled && awaited ? verdict(history, name, recorder->voice->costly_millis) : NULL;
    tell_user(recorder, channel, line);
    if (awaited)
        leave_user(&recorder->watch);
    ingest_outdated_histories();
}
