#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/proto.h"
#include "bzwhy/base/text.h"
#include "bzwhy/bazel/cache_warning.h"
#include "bzwhy/bazel/version.h"
#include "events_parts.h"

typedef struct {
    Build *build;
    CommandEvents command;
    Arena arena;
} Reader;

// `tokens` are separated by spaces, and in `s` by any white space or none.
static bool starts_with_tokens(Str s, const char *tokens) {
    for (Str rest = str(tokens); rest.size;) {
        Str token = str_cut(&rest, ' ');
        s = str_trim(s);
        if (!str_starts_str(s, token))
            return false;
        s = str_from(s, token.size);
    }
    return true;
}

// Every stream opens with the event whose id is `started`.
bool events_are_binary(Str start) {
    uint64_t size;
    return proto_take_varint(&start, &size) && start.size >= 4 &&
           memcmp(start.data, "\x0a\x02\x1a\x00", 4) == 0;
}

// A tool such as jq may have put the keys in another order.
bool events_detect(Str start) {
    Str text = start;
    str_skip(&text, UTF8_BOM);
    return events_are_binary(start) || starts_with_tokens(text, "{ \"id\" : { \"started\"") ||
           starts_with_tokens(text, "{ \"children\" : [ { \"progress\"") ||
           (starts_with_tokens(text, "{ \"started\"") &&
            str_contains(text, "\"buildToolVersion\""));
}

static void set_text(Build *build, const char **field, Str value) {
    if (value.size)
        *field = arena_str(&build->arena, value);
}

static void read_started(Build *build, const Events__Started *started) {
    build->bazel_version = version_of_label(str(started->build_tool_version), &build->arena);
    set_text(build, &build->invocation_id, str(started->uuid));
    set_text(build, &build->command, str(started->command));
    set_text(build, &build->workspace, str(started->workspace_directory));
    if (started->start_time_millis > 0) {
        build->start_seconds = number_of(started->start_time_millis / 1000);
        build->wall.start_millis = number_of(started->start_time_millis);
    }
}

// "WARNING: Build option --copt has changed, discarding analysis cache (this can be ..."
static void read_progress(Build *build, const char *console) {
    Str warning = build->cache_warning ? str("") : cache_warning_find(str(console));
    if (warning.size)
        set_text(build, &build->cache_warning, warning);
    const char *end = strstr(console, ", discarding analysis cache");
    if (!end)
        return;
    const char *start = end;
    while (start > console && start[-1] != '\n' && strncmp(start, "Build option", 12) != 0)
        start--;
    set_text(build, &build->analysis_discarded, (Str){start, (size_t)(end - start)});
}

// "15 processes: 2 disk cache hit, 2 internal, 11 linux-sandbox." Unlike the metrics, every
// release has this line.
static void read_process_counts(Build *build, Str line) {
    int64_t ran = 0;
    for (str_cut(&line, ':'); line.size;) {
        Str runner = str_trim(str_cut(&line, ',')), digits = str_cut(&runner, ' ');
        int64_t count = 0;
        for (size_t i = 0; i < digits.size && i < 9; i++)
            count = count * 10 + (digits.data[i] & 15);
        if (!str_contains(runner, "cache hit") && !str_starts(runner, "internal"))
            ran += count;
    }
    build->spawns_run = number_of(ran);
}

static void read_outcome(Build *build, const Events__Event *event) {
    if (event->finished)
        build->exit_code =
            number_of(event->finished->exit_code ? event->finished->exit_code->code : 0);
    int64_t end = event->finished ? event->finished->finish_time_millis : 0;
    Number start = build->wall.start_millis;
    if (start.known && end > start.value && end - start.value < UINT32_MAX)
        build->wall.millis = number_of(end - start.value);
    const Events__Timing *timing =
        event->build_metrics ? event->build_metrics->timing_metrics : NULL;
    if (timing && timing->analysis_phase_time_in_ms > 0 &&
        timing->analysis_phase_time_in_ms < UINT32_MAX)
        build->analysis_millis = number_of(timing->analysis_phase_time_in_ms);
    for (size_t i = 0; event->build_tool_logs && i < event->build_tool_logs->n_log; i++)
        if (str_is(str(event->build_tool_logs->log[i]->name), "process stats"))
            read_process_counts(build, str(event->build_tool_logs->log[i]->contents));
}

static bool read_event(Reader *reader, const Events__Event *event, Error *error) {
    Build *build = reader->build;
    if (event->started)
        read_started(build, event->started);
    if (event->progress)
        read_progress(build, event->progress->stderr);
    read_outcome(build, event);
    if (build->options.known)
        return true;

    CommandEvents *command = &reader->command;
    const Events__CommandLine *line = event->structured_command_line;
    if (line && str_is(str(line->command_line_label), "original"))
        command->original = line;
    if (event->options_parsed)
        command->parsed = event->options_parsed;
    return !command->original || !command->parsed || events_read_command(*command, build, error);
}

static StreamStatus next_binary(Stream *stream, Arena *arena, Events__Event **event, Error *error) {
    uint64_t offset = stream_offset(stream);
    Str record;
    StreamStatus status = stream_record(stream, &record);
    if (status == STREAM_FAILED)
        *error = *stream_error(stream);
    if (status != STREAM_OK)
        return status;
    *event = proto_unpack(&events__event__descriptor, record, arena);
    if (*event)
        return STREAM_OK;
    error_write(error, "the build event at byte %" PRIu64 " is corrupt", offset);
    return STREAM_FAILED;
}

bool events_read(Stream *stream, Build *build, Error *error) {
    Str start = stream_peek(stream, 16), text = start;
    str_skip(&text, UTF8_BOM);
    text = str_trim(text);
    JsonProto *json = !events_are_binary(start) && str_starts(text, "{") ? json_proto_new() : NULL;
    if (json)
        stream_skip(stream, (size_t)(text.data - start.data));

    Reader reader = {.build = build};
    StreamStatus status = STREAM_OK;
    while (status == STREAM_OK) {
        // Half a command waits in the arena for its other half.
        if (build->options.known || !(reader.command.original || reader.command.parsed))
            arena_reset(&reader.arena);
        Events__Event *event = NULL;
        status = json ? events_json_next(json, stream, &reader.arena, &event, error)
                      : next_binary(stream, &reader.arena, &event, error);
        if (event && !read_event(&reader, event, error))
            status = STREAM_FAILED;
    }
    json_proto_free(json);
    arena_close(&reader.arena);
    return status != STREAM_FAILED;
}
