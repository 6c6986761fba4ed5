#include "bzwhy/base/json_text.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"

static int add_piece(const char *data, size_t size, void *text) {
    text_add(text, (Str){data, size});
    return 0;
}

static void add(Text *text, json_t *value, size_t layout) {
    // Twelve digits hold any time to the millisecond without showing rounding noise.
    if (json_dump_callback(value, add_piece, text, layout | JSON_REAL_PRECISION(12)) != 0)
        memory_exhausted();
    json_decref(value);
}

void json_text_add(Text *text, json_t *value) {
    add(text, value, JSON_INDENT(2));
    text_add_char(text, '\n');
}

void json_text_add_line(Text *text, json_t *value) {
    add(text, value, JSON_COMPACT);
}

json_t *json_text_string(Str bytes) {
    Text valid = {0};
    utf8_add_valid(&valid, bytes);
    json_t *string = json_stringn(text_str(&valid).data, valid.size);
    text_close(&valid);
    return string;
}

json_t *json_text_strings(const Strings *strings) {
    json_t *array = json_array();
    vec_each (string, strings)
        json_array_append_new(array, json_text_string(str(*string)));
    return array;
}

const char *json_text_get(const json_t *object, const char *key, Arena *arena) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? arena_strdup(arena, string) : "";
}

int64_t json_text_get_count(const json_t *object, const char *key, int64_t most) {
    int64_t count = json_integer_value(json_object_get(object, key));
    return count < 0 ? 0 : count < most ? count : most;
}
