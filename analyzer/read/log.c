// Tells the log formats apart.
#include <ctype.h>

#include <log_compact.pb-c.h>
#include <log_flat.pb-c.h>

#include "log_reader.h"

enum { SNIFF_SIZE = 4096, TAG_ARGS = 0x0a, TAG_ENTRY_ID = 0x08, TAG_INVOCATION = 0x12 };

// A binary log whose first record is 123 bytes long also starts with a brace and a newline, so
// this insists on a whole field name.
static bool is_json_log(Str start) {
    start = str_trim(start);
    if (!str_skip(&start, "{"))
        return false;
    start = str_trim(start);
    return str_skip(&start, "\"") &&
           str_is_one_of(str_cut(&start, '"'),
                         "commandArgs command_args actualOutputs actual_outputs");
}

static bool is_name(ProtobufCBinaryData text) {
    return text.len > 0 && log_is_text(proto_str(text));
}

static bool read_records(LogReader *reader, Str start) {
    Str body = start;
    uint64_t claimed;
    if (!proto_take_varint(&body, &claimed) || !claimed || claimed > STREAM_RECORD_LIMIT ||
        !body.size)
        return log_refuse_foreign(start, reader->error);
    bool flat = body.data[0] == TAG_ARGS;
    if (!flat && body.data[0] != TAG_ENTRY_ID && body.data[0] != TAG_INVOCATION)
        return log_refuse_foreign(start, reader->error);

    size_t prefix = start.size - body.size, size = (size_t)claimed;
    start = stream_peek(reader->stream, prefix + size);
    Str first = {start.data + prefix, size};
    if (start.size < prefix + size) {
        // Cut off in its first spawn, if a program's name follows the tag and its length.
        if (flat && !log_is_text(start) && start.size > prefix + 3 && isgraph(first.data[3] & 0xff))
            return log_read_binary(reader);
    } else if (flat) {
        const Log__FlatSpawn *spawn =
            proto_unpack(&log__flat_spawn__descriptor, first, &reader->record);
        if (spawn && is_name(spawn->mnemonic))
            return log_read_binary(reader);
    } else {
        const Log__Entry *entry = proto_unpack(&log__entry__descriptor, first, &reader->record);
        if (entry && entry->invocation && is_name(entry->invocation->hash_function))
            return log_read_compact(reader);
    }
    return log_refuse_foreign(start, reader->error);
}

static bool read_any(LogReader *reader) {
    Str start = stream_peek(reader->stream, SNIFF_SIZE);
    if (str_skip(&start, UTF8_BOM))
        stream_skip(reader->stream, strlen(UTF8_BOM));
    StreamStatus status = stream_status(reader->stream);
    // A build that runs nothing leaves an empty binary or JSON log.
    if (status == STREAM_FAILED || (status != STREAM_OK && str_trim(start).size == 0))
        return log_finish(reader, status);
    return is_json_log(start) ? log_read_json(reader) : read_records(reader, start);
}

bool log_read(Stream *stream, Run *run, Error *error) {
    LogReader reader = {.stream = stream, .run = run, .error = error};
    run->lacks = LACKS_TIMES;
    bool ok = read_any(&reader);
    arena_close(&reader.record);
    text_close(&reader.text);
    return ok;
}
