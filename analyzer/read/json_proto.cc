#include <cctype>
#include <cmath>
#include <ctime>
#include <new>
#include <string>

#include <simdjson.h>

extern "C" {
#include "bzwhy/base/memory.h"
#include "json_proto.h"
}

namespace ondemand = simdjson::ondemand;

struct JsonProto {
    ondemand::parser window_parser, object_parser;
    ondemand::document_stream objects;
    ondemand::document_stream::iterator next;
    Str window{};
    simdjson::error_code error{};
    bool started = false;
};

namespace {

void fill(const ProtobufCMessageDescriptor *type, ondemand::object object, char *message,
          Arena *arena);

template <typename T> T &member(char *message, unsigned offset) {
    return *reinterpret_cast<T *>(message + offset);
}

char *new_message(const ProtobufCMessageDescriptor *type, Arena *arena) {
    void *message = arena_alloc(arena, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return static_cast<char *>(message);
}

// JSON spells target_label as targetLabel.
bool is_named(const char *field, std::string_view key) {
    for (char c : key) {
        if (*field == '_' && c != '_')
            field++;
        if (!*field || *field++ != std::tolower(static_cast<unsigned char>(c)))
            return false;
    }
    return !*field;
}

// "0.061s" or "2025-01-31T12:00:00.123Z".
void fill_time(const ProtobufCMessageDescriptor *type, const std::string &text, char *message) {
    std::tm date{};
    const char *seconds_text = strptime(text.c_str(), "%Y-%m-%dT%H:%M:", &date);
    double seconds = seconds_text ? std::strtod(seconds_text, nullptr) + double(timegm(&date))
                                  : std::strtod(text.c_str(), nullptr);
    if (type->n_fields != 2 || type->fields[1].type != PROTOBUF_C_TYPE_INT32 ||
        !(std::fabs(seconds) < 1e12))
        throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    int64_t micros = std::llround(seconds * 1e6);
    member<int64_t>(message, type->fields[0].offset) = micros / 1000000;
    member<int32_t>(message, type->fields[1].offset) = int32_t(micros % 1000000 * 1000);
}

int64_t to_integer(ondemand::value value) {
    return value.type() == ondemand::json_type::string ? value.get_int64_in_string()
                                                       : value.get_int64();
}

double to_real(ondemand::value value) {
    return value.type() == ondemand::json_type::string ? value.get_double_in_string()
                                                       : value.get_double();
}

ProtobufCBinaryData to_bytes(ondemand::value value) {
    std::string_view text = value.type() == ondemand::json_type::object
                                ? value.get_object().value().raw_json()
                                : value.get_string();
    return {text.size(), reinterpret_cast<uint8_t *>(const_cast<char *>(text.data()))};
}

char *to_message(const ProtobufCFieldDescriptor &field, ondemand::value value, Arena *arena) {
    const auto *type = static_cast<const ProtobufCMessageDescriptor *>(field.descriptor);
    char *message = new_message(type, arena);
    if (value.type() == ondemand::json_type::string)
        fill_time(type, std::string(value.get_string().value()), message);
    else
        fill(type, value.get_object(), message, arena);
    return message;
}

template <typename T, typename Convert>
void fill_list(const ProtobufCFieldDescriptor &field, ondemand::array array, char *message,
               Arena *arena, Convert convert) {
    T *items = nullptr;
    size_t count = 0;
    size_t capacity = 0;
    for (ondemand::value value : array) {
        if (count == capacity) {
            capacity = capacity ? capacity * 2 : 16;
            T *grown = static_cast<T *>(arena_alloc(arena, capacity * sizeof(T)));
            std::copy_n(items, count, grown);
            items = grown;
        }
        items[count++] = convert(value);
    }
    member<T *>(message, field.offset) = items;
    member<size_t>(message, field.quantifier_offset) = count;
}

void fill_field(const ProtobufCFieldDescriptor &field, ondemand::value value, char *message,
                Arena *arena) {
    auto nested = [&](ondemand::value element) { return to_message(field, element, arena); };
    auto text = [&](ondemand::value element) {
        std::string_view view = element.get_string();
        return static_cast<char *>(arena_copy(arena, view.data(), view.size()));
    };
    bool repeated = field.label == PROTOBUF_C_LABEL_REPEATED;
    if (repeated && field.type == PROTOBUF_C_TYPE_BYTES)
        fill_list<ProtobufCBinaryData>(field, value.get_array(), message, arena, to_bytes);
    else if (repeated && field.type == PROTOBUF_C_TYPE_MESSAGE)
        fill_list<char *>(field, value.get_array(), message, arena, nested);
    else if (repeated && field.type == PROTOBUF_C_TYPE_STRING)
        fill_list<char *>(field, value.get_array(), message, arena, text);
    else if (field.type == PROTOBUF_C_TYPE_STRING)
        member<char *>(message, field.offset) = text(value);
    else if (field.type == PROTOBUF_C_TYPE_BYTES)
        member<ProtobufCBinaryData>(message, field.offset) = to_bytes(value);
    else if (field.type == PROTOBUF_C_TYPE_MESSAGE)
        member<char *>(message, field.offset) = nested(value);
    else if (field.type == PROTOBUF_C_TYPE_BOOL)
        member<protobuf_c_boolean>(message, field.offset) = value.get_bool().value();
    else if (field.type == PROTOBUF_C_TYPE_INT32)
        member<int32_t>(message, field.offset) = int32_t(to_integer(value));
    else if (field.type == PROTOBUF_C_TYPE_INT64)
        member<int64_t>(message, field.offset) = to_integer(value);
    else if (field.type == PROTOBUF_C_TYPE_DOUBLE)
        member<double>(message, field.offset) = to_real(value);
}

// Recurses only as deep as the schema nests. simdjson skips everything else without recursion.
void fill(const ProtobufCMessageDescriptor *type, ondemand::object object, char *message,
          Arena *arena) {
    for (ondemand::field entry : object) {
        std::string_view key = entry.unescaped_key();
        for (unsigned i = 0; i < type->n_fields; i++) {
            if (!is_named(type->fields[i].name, key))
                continue;
            if (entry.value().type() != ondemand::json_type::null)
                fill_field(type->fields[i], entry.value(), message, arena);
            break;
        }
    }
}

JsonObject next_object(JsonProto *json, const ProtobufCMessageDescriptor *type, Arena *arena,
                       size_t &offset) {
    if (json->error)
        throw simdjson::simdjson_error(json->error);
    if (json->started)
        ++json->next;
    else
        json->next = json->objects.begin();
    if (!(json->next != json->objects.end())) {
        // With no whole object in it, the window is all unfinished.
        size_t rest = json->started ? json->objects.truncated_bytes() : json->window.size;
        return {nullptr, json->window.size - rest, nullptr};
    }
    json->started = true;
    ondemand::document_reference document = *json->next;
    offset = json->next.current_index();
    char *message = new_message(type, arena);
    fill(type, document.get_object(), message, arena);
    return {message, offset, nullptr};
}

} // namespace

JsonProto *json_proto_new(void) {
    auto *json = new (std::nothrow) JsonProto;
    if (!json)
        memory_exhausted();
    return json;
}

void json_proto_free(JsonProto *json) {
    delete json;
}

void json_proto_begin(JsonProto *json, Str window) {
    // A window that ends inside a character would be refused whole.
    while (window.size && (window.data[window.size - 1] & 0x80))
        window.size--;
    // The parser reallocates whenever its batch size changes, so that only ever grows.
    size_t batch = json->window_parser.capacity();
    if (batch <= window.size)
        batch = window.size + window.size / 4 + simdjson::dom::MINIMAL_BATCH_SIZE;
    json->window = window;
    json->started = false;
    json->error =
        json->window_parser.iterate_many(window.data, window.size, batch).get(json->objects);
}

JsonObject json_proto_next(JsonProto *json, const ProtobufCMessageDescriptor *type, Arena *arena) {
    size_t offset = 0;
    try {
        return next_object(json, type, arena, offset);
    } catch (const simdjson::simdjson_error &error) {
        if (error.error() == simdjson::MEMALLOC)
            memory_exhausted();
        return {nullptr, offset, error.what()};
    }
}

void *json_proto_unpack(JsonProto *json, const ProtobufCMessageDescriptor *type, Str object,
                        Arena *arena) {
    try {
        ondemand::document document = json->object_parser.iterate(
            object.data, object.size, object.size + simdjson::SIMDJSON_PADDING);
        char *message = new_message(type, arena);
        fill(type, document.get_object(), message, arena);
        return message;
    } catch (const simdjson::simdjson_error &) {
        return nullptr;
    }
}
