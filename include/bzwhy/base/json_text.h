// Between jansson's values and our strings.
#ifndef BZWHY_BASE_JSON_TEXT_H
#define BZWHY_BASE_JSON_TEXT_H

#include <jansson.h>

#include "bzwhy/base/text.h"

// Appends `value`, indented and followed by a newline, and releases it.
void json_text_add(Text *text, json_t *value);

// A JSON string of any bytes; invalid UTF-8 is replaced.
json_t *json_text_string(Str bytes);

#endif
