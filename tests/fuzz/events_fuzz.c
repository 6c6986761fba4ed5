// Build events in both forms, and --explain files. The input is two of them, split at "\n--\n".
#include "bzwhy/read/events.h"

#include "bzwhy/cause/explain.h"
#include "bzwhy/viewer/report.h"
#include "read/explain_file.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_bytes(Str bytes, Run *run) {
    Stream *stream = stream_open_bytes(bytes);
    Error error;
    run->lacks = LACKS_SPAWNS | LACKS_TIMES;
    bool ok = explain_file_detect(bytes) ? explain_file_read(stream, run, &error)
                                         : events_read(stream, &run->build, &error);
    stream_close(stream);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str after = {(const char *)data, size}, before = support_cut(&after, "\n--\n");
    Pool pool;
    Run runs[2];
    Explanation explanation;
    Error error;
    pool_init(&pool);
    run_init(&runs[0], &pool, "before");
    run_init(&runs[1], &pool, "after");
    if (read_bytes(before, &runs[0]) && read_bytes(after.size ? after : before, &runs[1]) &&
        explain(runs, 2, &(ExplainOptions){0}, &explanation, &error)) {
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
