#include "bzwhy/store/manage.h"

#include "bzwhy/base/units.h"

#include <jansson.h>

#include "bzwhy/base/json_text.h"
#include "tally.h"

static bool run(Store *store, json_t *request, Tally *tally, Error *error) {
    const char *operation = "", *path = "", *from = "";
    json_int_t unused_millis = -1;
    if (json_unpack(request, "{s:s, s?s, s?s, s?I}", "do", &operation, "prefix", &path, "from",
                    &from, "unused_millis", &unused_millis) != 0)
        return error_set(error, "the request is malformed");
    Str prefix;
    if (!store_prefix_check(path, &prefix, error))
        return false;
    if (strcmp(operation, "import") == 0)
        return manage_import(store, from, prefix, tally, error);
    if (strcmp(operation, "purge") == 0) {
        int64_t now = units_now_micros();
        int64_t before = unused_millis < 0            ? INT64_MAX
                         : unused_millis > now / 1000 ? 0
                                                      : now - unused_millis * 1000;
        return manage_purge(store, prefix, before, tally, error);
    }
    if (strcmp(operation, "verify") != 0)
        return error_set(error, "this server cannot %s; it may be an older bzwhy", operation);
    manage_verify(store, tally);
    return true;
}

void manage_run(Store *store, Str request, Text *reply) {
    json_t *parsed = json_loadb(request.data, request.size, 0, NULL);
    Tally tally = {0};
    Error error;
    json_text_add(reply,
                  run(store, parsed, &tally, &error)
                      ? json_pack("{s:I, s:I, s:I, s:I, s:I, s:I}", "results",
                                  (json_int_t)tally.results, "blobs", (json_int_t)tally.blobs,
                                  "bytes", (json_int_t)tally.bytes, "damaged",
                                  (json_int_t)tally.damaged, "incomplete",
                                  (json_int_t)tally.incomplete, "blake3", (json_int_t)tally.blake3)
                      : json_pack("{s:o}", "error", json_text_string(str(error.message))));
    json_decref(parsed);
}
