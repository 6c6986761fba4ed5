// JSON build events become the same messages as binary ones, by walking the schema.
#include <ctype.h>
#include <inttypes.h>
#include <jansson.h>
#include <openssl/evp.h>

#include "events_parts.h"

static ProtobufCMessage *convert(const ProtobufCMessageDescriptor *type, const json_t *object,
                                 Arena *arena);

static const json_t *member(const json_t *object, const char *field) {
    char name[64];
    size_t size = 0;
    for (; *field && size < sizeof name - 1; field++)
        name[size++] = (char)(*field == '_' ? toupper((unsigned char)*++field) : *field);
    name[size] = '\0';
    return json_object_get(object, name);
}

static ProtobufCBinaryData decode_base64(Str text, Arena *arena) {
    uint8_t *bytes = arena_alloc(arena, text.size);
    int size = EVP_DecodeBlock(bytes, (const unsigned char *)text.data, (int)text.size);
    size -= str_ends(text, "=") + str_ends(text, "==");
    return (ProtobufCBinaryData){size > 0 ? (size_t)size : 0, bytes};
}

static void convert_value(const ProtobufCFieldDescriptor *field, const json_t *value, void *place,
                          Arena *arena) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(ProtobufCMessage **)place = convert(field->descriptor, value, arena);
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(char **)place = arena_strdup(arena, text);
    else if (field->type == PROTOBUF_C_TYPE_BYTES)
        *(ProtobufCBinaryData *)place = decode_base64(str(text), arena);
    else
        *(int64_t *)place = *text ? strtoll(text, NULL, 10) : json_integer_value(value);
}

// The schema does not contain itself, which bounds the recursion. It repeats only strings and
// messages, which are both pointers.
static ProtobufCMessage *convert(const ProtobufCMessageDescriptor *type, const json_t *object,
                                 Arena *arena) {
    char *message = arena_alloc(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        const json_t *value = member(object, field->name);
        if (!value)
            continue;
        if (field->label != PROTOBUF_C_LABEL_REPEATED) {
            convert_value(field, value, message + field->offset, arena);
            continue;
        }
        size_t count = json_array_size(value);
        void **items = arena_alloc(arena, count * sizeof *items);
        for (size_t k = 0; k < count; k++)
            convert_value(field, json_array_get(value, k), &items[k], arena);
        memcpy(message + field->offset, &items, sizeof items);
        memcpy(message + field->quantifier_offset, &count, sizeof count);
    }
    return (ProtobufCMessage *)message;
}

// Nearly all of a large file is about targets and files, and need not be parsed.
static bool may_matter(Str text) {
    if (!str_skip(&text, "{\"id\":{\""))
        return true;
    Str kind = str_cut(&text, '"');
    if (str_is(kind, "progress"))
        return str_contains(text, "discarding analysis");
    return str_is_one_of(kind, "started optionsParsed structuredCommandLine buildFinished "
                               "buildMetrics buildToolLogs");
}

// Bazel writes an event on each line. One that was reformatted ends at an unindented brace.
static Str peek_event(Stream *stream, bool *whole) {
    Str window = stream_peek(stream, 3);
    bool spread = str_starts(window, "{\n") || str_starts(window, "{\r\n");
    Str ending = str(spread ? "\n}" : "\n");
    for (;;) {
        const char *end = memmem(window.data, window.size, ending.data, ending.size);
        *whole = end != NULL;
        if (end)
            return (Str){window.data, (size_t)(end - window.data) + ending.size};
        size_t searched = window.size;
        if (searched > STREAM_RECORD_LIMIT / 2)
            return window;
        window = stream_peek(stream, searched * 2 + 1);
        if (window.size == searched)
            return window;
    }
}

StreamStatus events_json_next(Stream *stream, Arena *arena, Events__Event **event, Error *error) {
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
    if (!str_is(text, "\n") && !str_is(text, "\r\n") && may_matter(text)) {
        json_t *object = json_loadb(text.data, text.size, JSON_ALLOW_NUL, NULL);
        if (!object && !whole)
            return text.size ? STREAM_TRUNCATED : STREAM_END;
        if (!object) {
            // The parser's own message would quote the text, which may be a secret.
            error_write(error, "the build event at byte %" PRIu64 " is not valid JSON", offset);
            return STREAM_FAILED;
        }
        *event = (Events__Event *)convert(&events__event__descriptor, object, arena);
        json_decref(object);
    }
    stream_skip(stream, text.size);
    return STREAM_OK;
}
