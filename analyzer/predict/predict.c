#include "bzwhy/predict/predict.h"

#include "bzwhy/predict/forecast.h"
#include "bzwhy/record/ingest.h"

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

bool predict(const char *const *arguments, size_t count, Prediction *prediction, Error *error) {
    *prediction = (Prediction){0};
    Call call;
    if (!call_open(&call, arguments, count, error) || !check_command(&call, error)) {
        call_close(&call);
        return false;
    }
    History history;
    Job job = {.fd = -1};
    // Without a baseline the forecast fails at once, and Bazel need not be asked for its version.
    bool ok = archive_init(&history, call.surroundings.workspace, error) &&
              (!archive_exists(&history) || settle_queue(&history, error)) &&
              (!history.baseline || call_learn_version(&call, &history, error));
    if (ok && history.baseline)
        call_describe(&call, &history, &job);
    ok = ok && forecast(&call, &history, &job, prediction, error);
    job_close(&job);
    history_close(&history);
    call_close(&call);
    return ok;
}

void prediction_close(Prediction *prediction) {
    vec_close(&prediction->reasons);
    vec_close(&prediction->notes);
    arena_close(&prediction->arena);
}
