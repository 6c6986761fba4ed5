#include "timing.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/read/profile.h"
#include "bzwhy/read/server_log.h"
#include "drain.h"

// A file's time comes from a coarser clock than ours.
enum { SLACK_MILLIS = 50, FIRST_PAUSE_MILLIS = 10, LONGEST_PAUSE_MILLIS = 1000 };

static int64_t start_of(const HistoryEntry *entry) {
    return entry->finished - entry->wall_millis;
}

static bool read_profile(const char *path, Build *build) {
    Error ignored;
    Stream *stream = stream_open(path, NULL, &ignored);
    bool whole = stream && profile_read_build(stream, build, &ignored) && build->wall.millis.known;
    stream_close(stream);
    return whole;
}

static bool is_whole(const char *path) {
    Build build = {0};
    bool whole = read_profile(path, &build);
    build_close(&build);
    return whole;
}

static bool is_fresh(const char *path, const HistoryEntry *entry) {
    int64_t written = files_plain_modified(path);
    return written && written + SLACK_MILLIS >= start_of(entry);
}

// Those that arrived later waited for it.
static const LoggedCommand *find_command(const ServerLog *log, const HistoryEntry *entry) {
    const LoggedCommand *first = NULL, *next;
    while ((
        next = server_log_find(log, start_of(entry), first ? first->arrived - 1 : entry->finished)))
        first = next;
    return first;
}

// Bazel closes its profile, and flushes its log, last of all.
static bool has_finished(const char *profile, const HistoryEntry *entry) {
    if (access(profile, F_OK) == 0 && !(is_fresh(profile, entry) && is_whole(profile)))
        return false;
    ServerLog log = {0};
    server_log_read(&log, entry->build.output_base, start_of(entry) - SLACK_MILLIS);
    const LoggedCommand *command = find_command(&log, entry);
    bool ended = command ? command->ended : !server_log_last_written(entry->build.output_base);
    server_log_close(&log);
    return ended;
}

void timing_keep_profile(History *history, const Job *job, bool is_early) {
    const Build *build = &job->entry.build;
    const char *path = option_value(options_find(&build->options, "profile"));
    if (!path || !*path)
        path = arena_printf(&history->arena, "%s/command.profile.gz", build->output_base);
    if (!command_builds(build->command) || !build->output_base)
        return;
    for (int pause = FIRST_PAUSE_MILLIS;
         is_early && pause < LONGEST_PAUSE_MILLIS && !has_finished(path, &job->entry); pause *= 2)
        poll(NULL, 0, pause);
    if (!is_fresh(path, &job->entry))
        return;
    int fd = files_open_plain(path);
    if (fd < 0)
        return;
    drain_store(fd, job_path(history, job, "profile"));
    close(fd);
}

// A command that waited for this one may have begun its own profile by the time it was copied.
static bool is_of(const Build *profiled, const HistoryEntry *entry, const Build *build) {
    Number start = profiled->wall.start_millis;
    if (build->invocation_id && *build->invocation_id && profiled->invocation_id)
        return strcmp(build->invocation_id, profiled->invocation_id) == 0;
    return !start.known ||
           (start.value + SLACK_MILLIS >= start_of(entry) && start.value <= entry->finished);
}

// Why the server was replaced is in the log of the one before it.
static int64_t find_last_use(const History *history, const Build *build) {
    int64_t millis = 0;
    vec_each (entry, &history->entries)
        if (build_same_place(&entry->build, build) && command_builds(entry->build.command))
            millis = start_of(entry);
    return millis;
}

static int64_t find_first_action(const Run *run, const LoggedCommand *command) {
    int64_t first = 0;
    vec_each (spawn, &run->spawns)
        if (!spawn->cache_hit && spawn->start_millis >= command->began &&
            (!first || spawn->start_millis < first))
            first = spawn->start_millis;
    return first || !run->spawns.count ? first : command->execution_began;
}

static void ask_server_log(const History *history, const HistoryEntry *entry, const Run *run,
                           Build *found) {
    ServerLog log = {0};
    server_log_read(&log, run->build.output_base, find_last_use(history, &run->build));
    const LoggedCommand *command = find_command(&log, entry);
    if (command) {
        Build logged = {.analysis_discarded = command->build.analysis_discarded,
                        .server = command->build.server};
        build_merge(found, &logged);
        logged_command_time(command, find_first_action(run, command), found);
    }
    server_log_close(&log);
}

void timing_record(History *history, const Job *job, Run *run) {
    const HistoryEntry *entry = &job->entry;
    Build *build = &run->build, found = {0};
    if (!entry->wall_millis || !command_builds(build->command))
        return;
    if (!build->container.id && build->output_base) {
        if (!read_profile(job_path(history, job, "profile"), &found) ||
            !is_of(&found, entry, build))
            build_close(&found);
        ask_server_log(history, entry, run, &found);
    }
    if (!build->wall.millis.known)
        build->wall.millis = number_of(entry->wall_millis);
    build_merge(build, &found);
    build_close(&found);
}
