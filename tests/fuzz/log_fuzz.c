// Reads the input as one log, or two where it holds the separator, then explains and draws it.
#include "bzwhy/cause/explain.h"
#include "bzwhy/read/log.h"
#include "bzwhy/viewer/viewer.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool read_log(Str bytes, Run *run) {
    Error error;
    Stream *stream = stream_open_bytes(bytes);
    bool ok = log_read(stream, run, &error);
    stream_close(stream);
    return ok;
}

static void draw(Run *runs) {
    Explanation explanation;
    Report report;
    Error error;
    if (!explain(runs, 2, &(ExplainOptions){0}, &explanation, &error))
        abort();
    report_init(&report, &explanation, NULL);
    vec_each (action, &explanation.actions)
        if (action->reran && action->causes.count == 0)
            abort();
    Text out = {0};
    view_text(&report, &(ViewOptions){0}, &out);
    view_json(&report, &(ViewOptions){.all = true}, &out);
    view_run(&runs[1], &(ViewOptions){0}, &out);
    view_spawns(&runs[1], "//app/...", &(ViewOptions){0}, &out);
    text_close(&out);
    report_close(&report);
    explanation_close(&explanation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Str after = {(const char *)data, size}, before = support_cut(&after, "--AFTER--");
    Pool pool;
    Run runs[2];
    pool_init(&pool);
    run_init(&runs[0], &pool, "before");
    run_init(&runs[1], &pool, "after");
    if (read_log(before, &runs[0]) && read_log(after.size ? after : before, &runs[1]))
        draw(runs);
    run_close(&runs[0]);
    run_close(&runs[1]);
    pool_close(&pool);
    return 0;
}
