// The input is a history's index, a baseline, a run and a queued job, separated by "--NEXT--". The
// run is folded into the baseline and explained, and the job's bytes also stand for any param file.
#include "bzwhy/base/memory.h"
#include "bzwhy/graph/graph.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/record/ingest.h"
#include "bzwhy/viewer/viewer.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool load_param_file(void *context, Str digest, size_t limit, Text *bytes) {
    const Str *file = context;
    size_t skipped = digest.size ? (unsigned char)digest.data[0] % (file->size + 1) : 0;
    if (file->size <= limit)
        text_add(bytes, str_from(*file, skipped));
    return file->size <= limit;
}

static void use_runs(History *history, Runs *runs, Str param_file) {
    Runs folded = {0};
    baseline_fold(history, runs->items, runs->count - 1, vec_last(runs), &folded);
    VEC(const Run *) layers = {0};
    vec_each (layer, &folded)
        vec_push(&layers, layer);
    Graph graph;
    graph_init(&graph, layers.items, layers.count, true);
    graph_close(&graph);
    vec_close(&layers);
    runs_close(&folded);

    ExplainOptions options = {0};
    Explanation explanation;
    Report report;
    Error error;
    Text out = {0};
    history_inform(history, &options);
    options.contents = (Contents){load_param_file, &param_file};
    baseline_name_layers(history, runs);
    if (!explain(runs->items, runs->count, &options, &explanation, &error))
        abort();
    report_init(&report, &explanation, &history->headlines);
    view_text(&report, &(ViewOptions){0}, &out);
    text_close(&out);
    report_close(&report);
    explanation_close(&explanation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"index", "baseline-1", "run-1", "queue/0-0.job"};
    static const char *root;
    root = root ? root : support_path("");
    History history;
    Error error;
    archive_init_at(&history, root);
    assert_ok(archive_create(&history, &error), &error);
    Str rest = {(const char *)data, size};
    Str part;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        support_overwrite(archive_path(&history, names[i]), part = support_cut(&rest, "--NEXT--"));

    Jobs jobs = {0};
    queue_take(&history, &jobs);
    vec_each (job, &jobs)
        job_close(job);
    vec_close(&jobs);

    Pool pool;
    Runs runs = {0};
    pool_init(&pool);
    archive_read_index(&history, &error);
    history_refresh_timeline(&history);
    baseline_load(&history, 1, &pool, &runs, &error);
    if (snapshot_load(archive_run_path(&history, 1), &pool, &runs, &error) && runs.count)
        use_runs(&history, &runs, part);
    runs_close(&runs);
    pool_close(&pool);
    history_close(&history);
    return 0;
}
