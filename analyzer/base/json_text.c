#include "bzwhy/base/json_text.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"

static int add_piece(const char *data, size_t size, void *text) {
    text_add(text, (Str){data, size});
    return 0;
}

void json_text_add(Text *text, json_t *value) {
    if (json_dump_callback(value, add_piece, text, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) != 0)
        memory_exhausted();
    text_add_char(text, '\n');
    json_decref(value);
}

json_t *json_text_string(Str bytes) {
    Text valid = {0};
    utf8_add_valid(&valid, bytes);
    json_t *string = json_stringn(text_str(&valid).data, valid.size);
    text_close(&valid);
    return string;
}
