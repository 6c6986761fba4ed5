// Gives each record's meaning to its server or its command.
#include "bzwhy/read/server_log.h"

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/invocation.h"
#include "described_action.h"
#include "server_log_record.h"
#include "server_log_request.h"

#define NO_COMMAND UINT32_MAX

typedef struct LoggedServer {
    const char *version, *workspace, *output_base;
    Strings options, earlier_options;
    bool batch, other_version;
    bool has_scanned; // it has seen the sources, and so can tell what changed
    Restart restart;  // why it was started, until a build has paid for that
    Restart ending;   // what the next server will have been started for
    size_t first_command;
    Map command_by_thread; // index + 1
} LoggedServer;

static void start_server(ServerLog *log, const LogRecord *record) {
    LoggedServer *server = log->server;
    Str rest = record->message;
    str_cut_at(&rest, "Build label: ");
    const char *version = version_of_label(str_cut(&rest, '\n'), &log->arena);
    for (size_t i = server->first_command; i < log->commands.count; i++)
        log->commands.items[i].server_is_gone = true;
    map_close(&server->command_by_thread);
    *server = (LoggedServer){.version = version,
                             .other_version = strings_differ(server->version, version),
                             .earlier_options = server->options,
                             .restart = server->ending ? server->ending : RESTART_FIRST,
                             .ending = RESTART_NO_SERVER,
                             .first_command = log->commands.count};
}

static void read_startup_options(ServerLog *log, Str message) {
    LoggedServer *server = log->server;
    str_cut_at(&message, "args [");
    if (!str_ends(message, "]"))
        return;
    server->options = (Strings){0};
    for (message.size--; message.size;) {
        Str word = str_cut_at(&message, ", ");
        Str option = str(arena_str(&log->arena, word));
        arena_push(&log->arena, &server->options, option.data);
        server->batch |= str_is(option, "--batch");
        if (str_skip(&option, "--output_base="))
            server->output_base = option.data;
        else if (str_skip(&option, "--workspace_directory="))
            server->workspace = option.data;
    }
}

static void tell_restart(LoggedServer *server, Str reason, Build *build) {
    if (server->other_version || str_is(reason, "new_version"))
        server->restart = RESTART_NEW_VERSION;
    else if (server->batch)
        server->restart = RESTART_BATCH;
    else if (str_is(reason, "new_options"))
        server->restart = RESTART_NEW_OPTIONS;
    else if (server->restart == RESTART_NO_SERVER &&
             str_is_one_of(reason, "pid_file_but_no_server server_vanished server_unresponsive"))
        server->restart = RESTART_CRASH;
    server->other_version = false;
    if (!command_builds(build->command))
        return;
    build->server.restart = server->restart ? server->restart : RESTART_NONE;
    if (server->restart) {
        vec_each (option, &server->options)
            arena_push(&build->arena, &build->server.options, build_keep(build, *option));
        vec_each (option, &server->earlier_options)
            arena_push(&build->arena, &build->server.earlier_options, build_keep(build, *option));
    }
    server->restart = RESTART_NONE;
}

static void set_thread(LoggedServer *server, int64_t thread, uint32_t command) {
    *map_slot(&server->command_by_thread, (uint64_t)thread) = command;
}

static LoggedCommand *command_of_thread(const ServerLog *log, int64_t thread) {
    uint32_t command = map_get(&log->server->command_by_thread, (uint64_t)thread);
    return command && command != NO_COMMAND ? &log->commands.items[command - 1] : NULL;
}

static void add_command(ServerLog *log, const LogRecord *record) {
    LoggedServer *server = log->server;
    LoggedCommand command = {
        .arrived = record->millis, .began = record->millis, .last_heard = record->millis};
    Build *build = &command.build;
    ClientReport client = {0};
    build->bazel_version = build_keep(build, server->version);
    build->workspace = build_keep(build, server->workspace);
    build->output_base = build_keep(build, server->output_base);
    if (!log_request_read(record->message, &command, &client)) {
        build_close(build);
        set_thread(server, record->thread, NO_COMMAND);
        server->has_scanned = false;
        return;
    }
    command.typed = command.arrived - client.startup_millis;
    command.lists_all_edits = server->has_scanned;
    command.waited = client.wait_millis;
    tell_restart(server, client.restart_reason, build);
    server->ending = build_is_command(build, "shutdown") ? RESTART_SHUTDOWN : RESTART_NO_SERVER;
    server->has_scanned &= !build_is_command(build, "clean");
    vec_push(&log->commands, command);
    set_thread(server, record->thread, (uint32_t)log->commands.count);
}

// The line that names the workspace may have been rotated away.
static bool is_workspace(const LoggedCommand *command, Str root) {
    if (command->build.workspace || !command->directory)
        return command->build.workspace && str_is(root, command->build.workspace);
    return root.size > 1 && strncmp(command->directory, root.data, root.size) == 0;
}

// "DiffAwareness found 2 modified source files and directory listings for /ws: [/ws]/[a.c], ..."
static void read_edits(LoggedServer *server, LoggedCommand *command, Str message) {
    Arena *arena = &command->build.arena;
    int64_t count;
    if (!str_skip(&message, "DiffAwareness found ") || !log_record_take_number(&message, &count))
        return;
    command->changed_sources += count;
    for (str_cut_at(&message, "["); message.size; count--) {
        Str root = str_cut_at(&message, "]/["), entry = str_cut_at(&message, "], ");
        entry.size -= !message.size && str_ends(entry, "]");
        str_cut_at(&message, "[");
        if (is_workspace(command, root))
            arena_push(arena, &command->edits, arena_str(arena, entry));
    }
    command->lists_all_edits &= count == 0;
    server->has_scanned = true;
}

// "Completed output file stat checks, 1 actions' outputs changed, first few: [...label=//a, ...]"
static void read_changed_targets(LoggedCommand *command, Str message) {
    Arena *arena = &command->build.arena;
    for (str_cut_at(&message, "{label="); message.size; str_cut_at(&message, "{label="))
        arena_push(arena, &command->changed_targets, arena_str(arena, str_cut_at(&message, ", ")));
}

// "  0.23s action 'Compiling a.c'", with statistics before the word in older releases.
static void read_slowest(LoggedCommand *command, Str lines) {
    Arena *arena = &command->build.arena;
    while (lines.size) {
        Str line = str_trim(str_cut(&lines, '\n'));
        int64_t seconds, hundredths;
        // The decimal mark is the server's locale's.
        if (!log_record_take_number(&line, &seconds) ||
            !(str_skip(&line, ".") || str_skip(&line, ",")) ||
            !log_record_take_number(&line, &hundredths) || !str_skip(&line, "s"))
            continue;
        str_cut_at(&line, " action '");
        line.size -= str_ends(line, "'");
        arena_push(arena, &command->slowest,
                   (LoggedAction){arena_str(arena, line), seconds * 1000 + hundredths % 100 * 10,
                                  !line.size || described_action_is_internal(line)});
    }
}

static void read_exit(Build *build, Str message) {
    if (!str_skip(&message, "Exit status was "))
        return;
    Str status = str_cut(&message, ',');
    if (!str_contains(status, "SUCCESS"))
        build->exit_code = number_of(str_contains(status, "INTERRUPTED")    ? BAZEL_INTERRUPTED
                                     : str_contains(status, "TESTS_FAILED") ? BAZEL_TESTS_FAILED
                                     : str_contains(status, "COMMAND_LINE") ? BAZEL_BAD_USAGE
                                                                            : 1);
}

static void read_progress(LoggedCommand *command, const LogRecord *record) {
    Build *build = &command->build;
    Str message = record->message;
    int64_t count;
    if (str_skip(&message, "Build identifier: ")) {
        message = str_cut(&message, '\n');
        command->loading_began = record->millis;
        build->invocation_id = arena_str(&build->arena, message);
    } else if (str_skip(&message, "Discarding analysis cache because ")) {
        str_skip(&message, "the build configuration changed: ");
        message = str_cut(&message, '\n');
        build->analysis_discarded = arena_str(&build->arena, message);
    } else if (str_is(record->method, "handleAnalysisInvalidatingChange")) {
        if (!build->analysis_discarded)
            build->analysis_discarded = "Build options have changed";
    } else if (str_is(message, "Finished analysis")) {
        command->analysis_ended = record->millis;
    } else if (str_is(record->method, "detectModifiedOutputFiles") &&
               str_skip(&message, "Found ") && log_record_take_number(&message, &count)) {
        command->execution_began = record->millis;
        // The sources are counted too.
        command->changed_outputs =
            count > command->changed_sources ? count - command->changed_sources : 0;
    }
}

static void read_for_command(ServerLog *log, LoggedCommand *command, const LogRecord *record) {
    Str message = record->message;
    const LoggedCommand *earlier = command - 1;
    if (command->last_heard == command->arrived &&
        command > log->commands.items + log->server->first_command &&
        earlier->last_heard > command->began && earlier->last_heard <= record->millis)
        command->began = earlier->last_heard;
    if (record->millis > command->last_heard)
        command->last_heard = record->millis;

    if (str_is(record->method, "logDiffInfo"))
        read_edits(log->server, command, message);
    else if (str_is(record->method, "getDirtyActionValues"))
        read_changed_targets(command, message);
    else if (str_is(record->method, "buildComplete") && str_skip(&message, "Slowest actions:"))
        read_slowest(command, message);
    else if (str_is(record->method, "exec"))
        read_exit(&command->build, message);
    else
        read_progress(command, record);
    // Older releases leave the last line in their buffer.
    bool finished = str_starts(message, "Finished command ");
    command->ended |=
        finished || command->build.exit_code.known || str_is(record->method, "buildComplete");
    if (finished)
        set_thread(log->server, record->thread, NO_COMMAND);
}

static void read_record(ServerLog *log, const LogRecord *record) {
    Str method = record->method, message = record->message;
    LoggedCommand *command = command_of_thread(log, record->thread);
    if (str_is(method, "logVersionInfo"))
        start_server(log, record);
    else if (str_is_one_of(method, "executeCommand batchMain") && str_starts(message, "["))
        add_command(log, record);
    else if (str_is_one_of(method, "main batchMain"))
        read_startup_options(log, message);
    else if (str_is(message, "About to shutdown due to idleness"))
        log->server->ending = RESTART_IDLE;
    else if (str_starts(message, "Available RAM is low"))
        log->server->ending = RESTART_LOW_MEMORY;
    else if (str_is_one_of(method, "handleCrash logCrash"))
        log->server->ending =
            str_contains(message, "OutOfMemoryError") ? RESTART_OUT_OF_MEMORY : RESTART_CRASH;
    else if (str_starts(message, "Starting command "))
        set_thread(log->server, record->thread, NO_COMMAND);
    else if (command)
        read_for_command(log, command, record);
}

void server_log_add(ServerLog *log, Str text) {
    if (!log->server)
        log->server = memory_alloc(1, sizeof *log->server);
    for (LogRecord record; log_record_take(&text, &record);)
        read_record(log, &record);
}

void server_log_close(ServerLog *log) {
    vec_each (command, &log->commands)
        build_close(&command->build);
    vec_close(&log->commands);
    if (log->server)
        map_close(&log->server->command_by_thread);
    free(log->server);
    arena_close(&log->arena);
    *log = (ServerLog){0};
}

const LoggedCommand *server_log_find(const ServerLog *log, int64_t from, int64_t to) {
    for (size_t i = log->commands.count; i-- > 0;) {
        const LoggedCommand *command = &log->commands.items[i];
        if (command->arrived >= from && command->arrived <= to &&
            command_builds(command->build.command))
            return command;
    }
    return NULL;
}
