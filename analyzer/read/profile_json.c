#include "profile_json.h"

#include "bzwhy/read/profile.h"

// The longest real events name a command line.
enum { LONGEST_EVENT = 4 << 20, LONGEST_HEADER = 16 << 10 };

static const char EVENTS_KEY[] = "\"traceEvents\"";

static Str after_bom(Str text) {
    str_skip(&text, UTF8_BOM);
    return str_trim(text);
}

// Every profile names a thread for the critical path first, which tells it from other traces.
bool profile_detect(Str start) {
    Str text = after_bom(start);
    text.size = text.size < LONGEST_HEADER ? text.size : LONGEST_HEADER;
    return (str_starts(text, "[") || (str_starts(text, "{") && str_contains(text, EVENTS_KEY))) &&
           (str_contains(text, "\"Critical Path\"") ||
            str_contains(text, "\"build phase marker\""));
}

// The size of the object that `text` starts with, or 0 if it does not end there.
static size_t object_size(Str text) {
    size_t depth = 0;
    for (const char *c = text.data, *end = c + text.size; c < end; c++) {
        if (*c == '"') {
            for (c++; c < end && *c != '"'; c++)
                c += *c == '\\' && c + 1 < end;
            if (c == end)
                return 0;
        } else if (*c == '{') {
            depth++;
        } else if (*c == '}' && --depth == 0) {
            return (size_t)(c + 1 - text.data);
        }
    }
    return 0;
}

// What follows `key` from its `opener` on; empty if there is no such thing.
static Str value_of(Str text, const char *key, char opener) {
    const char *at = memmem(text.data, text.size, key, strlen(key));
    at = at ? memchr(at, opener, (size_t)(text.data + text.size - at)) : NULL;
    return str_from(text, at ? (size_t)(at - text.data) : text.size);
}

bool profile_json_open(ProfileJson *profile, Stream *stream, const Profile__Header **header) {
    *profile = (ProfileJson){.stream = stream, .json = json_proto_new()};
    *header = NULL;
    Str start = stream_peek(stream, LONGEST_HEADER), events = after_bom(start);
    if (!profile_detect(start))
        return false;
    if (!str_starts(events, "[")) {
        Str object = value_of(start, "\"otherData\"", '{');
        object.size = object_size(object);
        if (object.size)
            *header = json_proto_unpack(profile->json, &profile__header__descriptor, object,
                                        &profile->arena);
        events = value_of(start, EVENTS_KEY, '[');
    }
    stream_skip(stream, (size_t)(events.data - start.data) + (events.size > 0));
    return events.size > 0;
}

void profile_json_close(ProfileJson *profile) {
    json_proto_free(profile->json);
    arena_close(&profile->arena);
}

// Empty where the list, or the input, ends.
static Str peek_object(ProfileJson *profile) {
    Str text;
    while ((text = stream_peek(profile->stream, 1)).size && text.data[0] != '{') {
        size_t gap = strspn(text.data, ", \t\r\n");
        profile->whole = text.data[0] == ']';
        if (!gap)
            return str("");
        stream_skip(profile->stream, gap);
    }
    for (size_t seen = 0; text.size > seen && seen <= LONGEST_EVENT;) {
        size_t size = object_size(text);
        if (size)
            return (Str){text.data, size};
        seen = text.size;
        text = stream_peek(profile->stream, seen * 2);
    }
    return str("");
}

const Profile__Event *profile_json_next(ProfileJson *profile) {
    const Profile__Event *event = NULL;
    for (Str object; !event && (object = peek_object(profile)).size;) {
        arena_reset(&profile->arena);
        event =
            json_proto_unpack(profile->json, &profile__event__descriptor, object, &profile->arena);
        stream_skip(profile->stream, object.size);
    }
    return event;
}
