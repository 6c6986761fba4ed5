// What the JSON forms of `bzwhy history`, `predict` and `hotspots` share.
#ifndef BZWHY_CLI_JSON_OUTPUT_H
#define BZWHY_CLI_JSON_OUTPUT_H

#include <jansson.h>

#include "bzwhy/base/text.h"
#include "bzwhy/viewer/report.h"

// Any bytes as a string, and NULL as null.
json_t *json_output_text(const char *text);
json_t *json_output_cause(const char *kind, const char *title, Cost cost);

// Appends `value` on one line, and takes it over.
void json_output_add(Text *out, json_t *value);

// Takes over `document`. Returns the exit status.
int json_output_print(json_t *document);

#endif
