// Finds the events in a JSON file, and unpacks the few that matter.
#include <inttypes.h>
#include <openssl/evp.h>

#include "events_parts.h"

// JSON has these in base64.
static void decode_logs(const Events__ToolLogs *logs, Arena *arena) {
    for (size_t i = 0; logs && i < logs->n_log; i++) {
        Str text = str(logs->log[i]->contents);
        char *bytes = arena_alloc(arena, text.size + 1);
        int size = EVP_DecodeBlock((uint8_t *)bytes, (const uint8_t *)text.data, (int)text.size);
        bytes[size > 0 ? size : 0] = '\0';
        logs->log[i]->contents = bytes;
    }
}

// Nearly all of a large file is about targets and files, and need not be parsed.
static bool may_matter(Str text) {
    if (!str_skip(&text, "{\"id\":{\""))
        return true;
    Str kind = str_cut(&text, '"');
    if (str_is(kind, "progress"))
        return str_contains(text, "discarding analysis") || str_contains(text, "Remote Cache:");
    return str_is_one_of(kind, "started optionsParsed structuredCommandLine buildFinished "
                               "buildMetrics buildToolLogs");
}

// Bazel writes an event on each line. One that was reformatted ends at an unindented brace.
static Str peek_event(Stream *stream, bool *whole) {
    Str text;
    *whole = stream_peek_line(stream, 0, STREAM_RECORD_LIMIT / 2, &text);
    bool spread = text.data[0] == '{' && str_trim(text).size == 1;
    for (size_t line = 0; spread && *whole && text.data[line] != '}';) {
        line = text.size;
        *whole = stream_peek_line(stream, line, STREAM_RECORD_LIMIT / 2, &text);
    }
    return text;
}

StreamStatus events_json_next(JsonProto *json, Stream *stream, Arena *arena, Events__Event **event,
                              Error *error) {
    bool whole;
    uint64_t offset = stream_offset(stream);
    Str text = peek_event(stream, &whole);
    if (!whole && text.size > STREAM_RECORD_LIMIT / 2) {
        error_write(error, "the build event at byte %" PRIu64 " is too large", offset);
        return STREAM_FAILED;
    }
    if (!whole && stream_status(stream) == STREAM_FAILED) {
        *error = *stream_error(stream);
        return STREAM_FAILED;
    }
    if (text.size == 0)
        return STREAM_END;
    if (str_trim(text).size > 0 && (!whole || may_matter(text))) {
        *event = json_proto_unpack(json, &events__event__descriptor, text, arena);
        if (!*event && !whole)
            return STREAM_TRUNCATED;
        if (!*event) {
            error_write(error, "the build event at byte %" PRIu64 " is corrupt", offset);
            return STREAM_FAILED;
        }
        decode_logs((*event)->build_tool_logs, arena);
    }
    stream_skip(stream, text.size);
    return STREAM_OK;
}
