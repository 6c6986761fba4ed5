// Build events in both forms, and --explain files.
#include "bzwhy/events.h"

#include "read/explain_file.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str bytes = {(const char *)data, size};
    Stream *stream = stream_open_bytes(bytes);
    Pool pool;
    Run run;
    Error error;
    pool_init(&pool);
    run_init(&run, &pool, "input");
    if (explain_file_detect(bytes))
        explain_file_read(stream, &run, &error);
    else
        events_read(stream, &run.facts, &error);
    run_close(&run);
    pool_close(&pool);
    stream_close(stream);
    return 0;
}
