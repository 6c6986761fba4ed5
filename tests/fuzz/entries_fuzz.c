// The input is a cache: messages separated by "\n--\n". A hash's first digit says which it names.
#include "bzwhy/entries.h"

#include "support/support.h"

enum { MESSAGE_COUNT = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool list(void *context, Arena *arena, EntryListings *listings, Error *error) {
    (void)context, (void)error;
    for (int i = 0; i < MESSAGE_COUNT; i++)
        vec_push(listings, (EntryListing){arena_printf(arena, "%x%063d", i, 0), i, false, i / 8});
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str input = {(const char *)data, size}, messages[MESSAGE_COUNT];
    for (int i = 0; i < MESSAGE_COUNT; i++) {
        const char *end = input.size ? memmem(input.data, input.size, "\n--\n", 4) : NULL;
        messages[i] = (Str){input.data, end ? (size_t)(end - input.data) : input.size};
        input = str_from(input, messages[i].size + (end ? 4 : 0));
    }
    EntrySource cache = {"input", list, load, messages};
    Pool pool;
    Run before, after;
    Error error;
    pool_init(&pool);
    run_init(&before, &pool, "before");
    run_init(&after, &pool, "after");
    entries_read_latest(&cache, 0, &before, &after, &error);
    run_close(&before);
    run_close(&after);
    pool_close(&pool);
    return 0;
}
