// The input is the files of an action cache, one after another; each begins with the same header.
#include "bzwhy/read/action_cache.h"

#include "bzwhy/base/memory.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Str cut_file(Str *input) {
    static const char magic[] = {0, 0, 0, 0, 0x20, 0x07, 0x11, 0x05};
    const char *next =
        input->size > 1 ? memmem(input->data + 1, input->size - 1, magic, sizeof magic) : NULL;
    Str file = {input->data, next ? (size_t)(next - input->data) : input->size};
    *input = str_from(*input, file.size);
    return file;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"action_cache.blaze", "filename_index.blaze",
                                        "action_journal.blaze", "filename_index_journal.blaze"};
    static const char *directory;
    if (!directory)
        directory = support_path(".");
    Str input = {(const char *)data, size};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        support_write(names[i], cut_file(&input));

    Pool pool;
    Run run;
    Error error;
    pool_init(&pool);
    run_init(&run, &pool, "input");
    if (action_cache_read(directory, &run, &error))
        action_cache_state_misses(&run, &run, &run, 1);
    run_close(&run);
    pool_close(&pool);
    return 0;
}
