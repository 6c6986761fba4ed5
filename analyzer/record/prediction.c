#include "bzwhy/record/prediction.h"

#include "base_state.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/record/hook.h"
#include "bzwhy/record/ingest.h"

typedef struct {
    History *history;
    Pool pool;
    Secrets secrets;
} Archive;

static void load(void *context, const Build *build, Runs *runs) {
    Archive *archive = context;
    History *history = archive->history;
    Error ignored;
    history_load(history, &history->entries.items[build - history->timeline.items], &archive->pool,
                 runs, &ignored);
}

// Either side may know of a secret that the other has in clear.
static void seal_alike(Archive *archive, Runs *layers, Build *build) {
    redact_start(archive->history, &archive->secrets);
    mask_learn_build(build, &archive->secrets);
    mask_learn_runs(layers->items, layers->count, &archive->secrets);
    mask_build(build, &archive->secrets);
    vec_each (layer, layers)
        mask_build(&layer->build, &archive->secrets);
}

bool prediction_for_job(const Call *call, History *history, Job *job, PredictionReport *report,
                        Error *error) {
    *report = (PredictionReport){0};
    Archive archive = {.history = history};
    Runs layers = {0};
    pool_init(&archive.pool);
    base_state_tell_cleaned(history, job);
    bool ok = baseline_load(history, history->baseline, &archive.pool, &layers, error);
    history_release(history);
    if (ok && !layers.count)
        ok = error_set(error, "a prediction needs a recorded build of this workspace; run "
                              "`bzwhy bazel build ...`, or `bzwhy init` to record them all");
    if (ok) {
        seal_alike(&archive, &layers, &job->entry.build);
        PredictRequest request = {.arguments = call->arguments,
                                  .surroundings = &call->surroundings,
                                  .invocation = &call->invocation,
                                  .build = &job->entry.build,
                                  .layers = &layers,
                                  .timeline = history_timeline(history),
                                  .marks = &history->inherited,
                                  .secrets = &archive.secrets,
                                  .load = load,
                                  .context = &archive};
        Prediction prediction;
        predict(&request, &prediction);
        prediction_report_init(report, &prediction, &call->invocation,
                               hook_is_installed(call->surroundings.workspace) ? "bazel"
                                                                               : "bzwhy bazel");
        prediction_close(&prediction);
        secrets_close(&archive.secrets);
    }
    runs_close(&layers);
    pool_close(&archive.pool);
    return ok;
}

static bool check_command(Call *call, Error *error) {
    if (!call->surroundings.workspace)
        return error_set(error, "this is not a Bazel workspace");
    if (!call_parse(call, error))
        return false;
    if (!invocation_builds(&call->invocation) || !call->invocation.targets.count)
        return error_set(error, "predict takes a Bazel command that builds something, as in "
                                "`bzwhy predict run //app`");
    return true;
}

bool prediction_for_command(const char *const *arguments, size_t count, PredictionReport *report,
                            Error *error) {
    *report = (PredictionReport){0};
    Call call;
    if (!call_open(&call, arguments, count, error) || !check_command(&call, error)) {
        call_close(&call);
        return false;
    }
    History history;
    Job job = {.fd = -1};
    // Without a baseline there is nothing to predict from, and Bazel need not be asked its version.
    bool ok = archive_init(&history, call.surroundings.workspace, error) &&
              (!archive_exists(&history) || ingest_queue(&history, error)) &&
              (!history.baseline || call_learn_version(&call, &history, error));
    if (ok && history.baseline)
        call_describe(&call, &history, &job);
    ok = ok && prediction_for_job(&call, &history, &job, report, error);
    job_close(&job);
    history_close(&history);
    call_close(&call);
    return ok;
}
