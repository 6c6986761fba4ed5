// Profiles, and all that is made of their times.
#include "bzwhy/read/profile.h"

#include "bzwhy/cause/explain.h"
#include "bzwhy/viewer/viewer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void view(const Explanation *explanation) {
    Report report;
    Text out = {0};
    report_init(&report, explanation, NULL);
    view_text(&report, &(ViewOptions){0}, &out);
    view_json(&report, &(ViewOptions){0}, &out);
    view_trace(&report, &(ViewOptions){0}, &out);
    text_close(&out);
    report_close(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Stream *stream = stream_open_bytes((Str){(const char *)data, size});
    Pool pool;
    Run run;
    Explanation explanation;
    Error error;
    pool_init(&pool);
    run_init(&run, &pool, "profile");
    if (profile_read(stream, &run, &error) &&
        explain(&run, 1, &(ExplainOptions){.detailed = true}, &explanation, &error)) {
        if (explanation.wall.divided &&
            wall_sum(explanation.wall.phases) != explanation.wall.millis)
            abort();
        view(&explanation);
        explanation_close(&explanation);
    }
    run_close(&run);
    pool_close(&pool);
    stream_close(stream);
    return 0;
}
