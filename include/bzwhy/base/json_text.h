// Between jansson's values and our strings.
#ifndef BZWHY_BASE_JSON_TEXT_H
#define BZWHY_BASE_JSON_TEXT_H

#include <jansson.h>

#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

// Appends `value`, indented and followed by a newline, and releases it.
void json_text_add(Text *text, json_t *value);

// The same on one line, without a newline.
void json_text_add_line(Text *text, json_t *value);

// A JSON string of any bytes; invalid UTF-8 is replaced.
json_t *json_text_string(Str bytes);

json_t *json_text_strings(const Strings *strings);

// A member of an untrusted object: a copy or "", and a number from 0 to `most`.
const char *json_text_get(const json_t *object, const char *key, Arena *arena);
int64_t json_text_get_count(const json_t *object, const char *key, int64_t most);

#endif
