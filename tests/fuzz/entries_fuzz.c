// The input is a cache: messages separated by "\n--\n". A hash's first digit says which it names.
#include "bzwhy/read/entries.h"

#include "bzwhy/cause/explain.h"
#include "bzwhy/viewer/report.h"
#include "bzwhy/viewer/view_evidence.h"
#include "support/support.h"

enum { MESSAGE_COUNT = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool list(void *context, Arena *arena, EntryListings *listings, Error *error) {
    (void)context, (void)error;
    for (int i = 0; i < MESSAGE_COUNT; i++)
        vec_push(listings,
                 (EntryListing){arena_printf(arena, "%x%063d", i, 0), i * 1000, false, i / 8});
    return true;
}

// The Action for a result is the message after it.
static bool load(void *context, EntryKind kind, Str hash, size_t limit, Text *bytes) {
    const Str *messages = context;
    char digit[] = {hash.data[0], '\0'};
    Str message = messages[(strtoul(digit, NULL, 16) + (kind == ENTRY_BLOB)) % MESSAGE_COUNT];
    text_add(bytes, (Str){message.data, message.size < limit ? message.size : limit});
    return message.size > 0;
}

static void show(Str message) {
    Arena arena = {0};
    Entry entry = {.key = str("")};
    Text out = {0};
    if (entry_decode(message, &entry, &arena))
        view_entry(entry, false, &(ViewOptions){0}, &out);
    text_close(&out);
    arena_close(&arena);
}

static bool load_contents(void *context, Str digest, size_t limit, Text *bytes) {
    return load(context, ENTRY_BLOB, digest, limit, bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str input = {(const char *)data, size}, messages[MESSAGE_COUNT];
    for (int i = 0; i < MESSAGE_COUNT; i++) {
        messages[i] = support_cut(&input, "\n--\n");
        show(messages[i]);
    }
    EntrySource cache = {"input", list, load, messages};
    Pool pool;
    Run runs[2];
    Explanation explanation;
    ExplainOptions options = {.contents = {load_contents, messages}};
    Error error;
    pool_init(&pool);
    run_init(&runs[0], &pool, "before");
    run_init(&runs[1], &pool, "after");
    if (entries_read_latest(&cache, 0, &runs[0], &runs[1], &error) &&
        explain(runs, 2, &options, &explanation, &error)) {
        Report report;
        report_init(&report, &explanation, NULL);
        report_close(&report);
        explanation_close(&explanation);
    }
    run_close(&runs[0]);
    run_close(&runs[1]);
    pool_close(&pool);
    return 0;
}
