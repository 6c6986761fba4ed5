#include "json_output.h"

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/memory.h"
#include "cli.h"

json_t *json_output_text(const char *text) {
    return text ? json_text_string(str(text)) : json_null();
}

json_t *json_output_cause(const char *kind, const char *title, Cost cost) {
    return json_pack("{so so sI sf}", "kind", json_output_text(kind), "title",
                     json_output_text(title), "spawns", (json_int_t)cost.spawns, "seconds",
                     (double)cost.millis / 1000);
}

void json_output_add(Text *out, json_t *value) {
    char *dump = json_dumps(value, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    if (!dump)
        memory_exhausted();
    text_add(out, str(dump));
    free(dump);
    json_decref(value);
}

int json_output_print(json_t *document) {
    char *dump = json_dumps(document, JSON_INDENT(1) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    if (!dump)
        memory_exhausted();
    int status = cli_print(str(dump));
    free(dump);
    json_decref(document);
    return status == EXIT_ANSWERED ? cli_print(str("\n")) : status;
}
