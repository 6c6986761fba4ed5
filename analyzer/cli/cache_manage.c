// bzwhy cache verify, purge and import.
#include "bzwhy/base/json_text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/store/manage.h"
#include "bzwhy/store/store_serve.h"
#include "cache.h"

static bool carry_out(const char *directory, bool may_create, Str request, Text *reply,
                      Error *error) {
    if (serve_is_running(directory))
        return serve_manage(directory, request, reply, error);
    if (!may_create && !store_exists(directory))
        return error_set(error, "there is no cache in %s", directory);
    Store *store = store_open_writable(directory, &(StoreOptions){.lease_millis = -1}, error);
    if (!store)
        return false;
    manage_run(store, request, reply);
    store_close(store);
    return true;
}

static uint64_t count_of(const json_t *tally, const char *name) {
    return (uint64_t)json_integer_value(json_object_get(tally, name));
}

typedef struct {
    const char *name, *verb;
    void (*add_remarks)(Text *text, const json_t *tally); // or NULL
} Operation;

static int report_tally(const CacheArguments *arguments, const Operation *operation,
                        json_t *tally) {
    Text text = {0};
    if (arguments->json) {
        json_text_add(&text, json_incref(tally));
    } else {
        text_printf(&text, "%s %s and %s, %s.\n", operation->verb,
                    units_of(count_of(tally, "results"), "result").text,
                    units_of(count_of(tally, "blobs"), "blob").text,
                    units_bytes(count_of(tally, "bytes")).text);
        if (operation->add_remarks)
            operation->add_remarks(&text, tally);
    }
    int status = cli_print_and_close(&text);
    bool found = strcmp(operation->name, "verify") == 0 && count_of(tally, "damaged") > 0;
    return status == EXIT_ANSWERED && found ? EXIT_FOUND : status;
}

// Takes over `request`, which holds the operation's own fields.
static int operate(const CacheArguments *arguments, const Operation *operation, json_t *request) {
    json_object_set_new(request, "do", json_string(operation->name));
    if (arguments->prefix)
        json_object_set_new(request, "prefix", json_text_string(str(arguments->prefix)));
    Text sent = {0}, reply = {0};
    json_text_add(&sent, request);
    Error error;
    bool ok = carry_out(arguments->directory, strcmp(operation->name, "import") == 0,
                        text_str(&sent), &reply, &error);
    json_t *tally = json_loads(text_str(&reply).data, 0, NULL);
    const char *problem = json_string_value(json_object_get(tally, "error"));
    if (problem)
        ok = error_set(&error, "%s", problem);
    int status = ok ? report_tally(arguments, operation, tally) : cli_fail(&error);
    json_decref(tally);
    text_close(&sent);
    text_close(&reply);
    return status;
}

static void remark_on_verify(Text *text, const json_t *tally) {
    if (count_of(tally, "damaged"))
        text_printf(text, "Damaged, and removed: %s. Bazel will build and upload them again.\n",
                    units_count(count_of(tally, "damaged")).text);
    else
        text_add(text, str("Nothing is damaged.\n"));
    if (count_of(tally, "incomplete"))
        text_printf(text, "Not served, for lack of a blob: %s.\n",
                    units_of(count_of(tally, "incomplete"), "result").text);
}

int cache_verify(const CacheArguments *arguments) {
    return operate(arguments, &(Operation){"verify", "Checked", remark_on_verify}, json_object());
}

int cache_purge(const CacheArguments *arguments) {
    Str prefix;
    // An unset shell variable must not turn into everything.
    if (arguments->prefix && store_prefix_parse(str(arguments->prefix), &prefix) && !prefix.size)
        return cli_usage_error("cache", "every entry lies under the empty prefix; use --all");
    if (arguments->report.all == (arguments->prefix || arguments->older_millis >= 0))
        return cli_usage_error("cache", "purge takes either --all, or --prefix and --older-than");
    return operate(arguments, &(Operation){"purge", "Purged", NULL},
                   json_pack("{s:I}", "unused_millis", (json_int_t)arguments->older_millis));
}

static void remark_on_import(Text *text, const json_t *tally) {
    if (count_of(tally, "damaged"))
        text_printf(text, "Passed over %s, as damaged or too large.\n",
                    units_of(count_of(tally, "damaged"), "file").text);
    if (count_of(tally, "blake3"))
        text_printf(text, "%s of them are from BLAKE3 builds, and need --digest-function blake3.\n",
                    units_count(count_of(tally, "blake3")).text);
}

int cache_import(const CacheArguments *arguments) {
    if (arguments->operand_count != 1)
        return cli_usage_error("cache", "import takes the directory of a Bazel --disk_cache");
    Error error;
    char *from = realpath(arguments->operands[0], NULL);
    json_t *request = from ? json_pack("{s:s}", "from", from) : NULL;
    if (!from)
        error_errno(&error, "cannot open %s", arguments->operands[0]);
    else if (!request)
        error_set(&error, "the path %s is not UTF-8; import it under another name", from);
    free(from);
    return request
               ? operate(arguments, &(Operation){"import", "Imported", remark_on_import}, request)
               : cli_fail(&error);
}
