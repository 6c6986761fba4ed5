#include "bzwhy/record/prediction.h"

#include "base_state.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/history/logged.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/record/git_history.h"
#include "bzwhy/record/hook.h"
#include "bzwhy/record/ingest.h"
#include "local_base.h"
#include "recorded_actions.h"
#include "refetches.h"

enum { CREDITED_FILES = 10 };

// What the command asks of git.
typedef struct {
    const char *name; // of the revision, or NULL
    GitRevision revision;
} GitQuestion;

// Either side may know of a secret that the other has in clear.
static void seal_alike(History *history, Runs *layers, Build *build, Secrets *secrets) {
    redact_start(history, secrets);
    mask_learn_build(build, secrets);
    mask_learn_runs(layers->items, layers->count, secrets);
    mask_build(build, secrets);
    vec_each (layer, layers)
        mask_build(&layer->build, secrets);
}

static CommitList find_commits(const GitQuestion *git, const Build *now, Prediction *prediction) {
    Strings paths = {0};
    for (size_t i = 0; i < prediction->files.count && i < CREDITED_FILES; i++)
        arena_push(&prediction->arena, &paths, prediction->files.items[i].path);
    if (git->name)
        return git_find_commits(now->workspace, git->revision.from, git->revision.to, paths,
                                &prediction->arena);
    return git_find_checked_out_commits(now->workspace, prediction->built_commit, now->git_commit,
                                        paths, &prediction->arena);
}

// `git` may be NULL.
static bool predict_job(const Call *call, History *history, Job *job, const GitQuestion *git,
                        PredictionReport *report, Error *error) {
    Secrets secrets;
    RecordedActions recorded;
    PredictRequest request = {.arguments = call->arguments,
                              .surroundings = &call->surroundings,
                              .invocation = &call->invocation,
                              .build = &job->entry.build,
                              .revision = git && git->name ? &git->revision.revision : NULL,
                              .secrets = &secrets};
    base_state_tell_cleaned(history, job);
    bool ok = recorded_actions_open(&recorded, history, job->entry.signature, &request, error);
    if (ok) {
        seal_alike(history, &recorded.layers, &job->entry.build, &secrets);
        // The warning has no use for what cannot be priced.
        request.refetches = git ? refetches_predict(history, job) : (Refetches){0};
        Prediction prediction;
        predict(&request, &prediction);
        PredictionContext context = {
            .invocation = &call->invocation,
            .launcher = hook_is_installed(call->surroundings.workspace) ? "bazel" : "bzwhy bazel",
            .revision = git ? git->name : NULL,
            .commits = git ? find_commits(git, request.build, &prediction) : (CommitList){0},
        };
        prediction_report_init(report, &prediction, &context);
        prediction_close(&prediction);
        secrets_close(&secrets);
    }
    recorded_actions_close(&recorded);
    return ok;
}

bool prediction_for_job(const Call *call, History *history, Job *job, PredictionReport *report,
                        Error *error) {
    *report = (PredictionReport){0};
    return predict_job(call, history, job, NULL, report, error);
}

// Whoever runs only tests again means to.
bool prediction_is_alarming(const PredictionReport *report, int64_t costly_millis) {
    bool is_real = report->avoidable || (report->files.count && report->certain.spawns);
    return is_real && !report->only_tests && !report->may_hit_cache &&
           report->likely.millis >= costly_millis &&
           (!report->wall_millis || report->wall_millis >= costly_millis);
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

// Without a recorded build, the server's log may tell of others, and of Bazel's version.
static bool describe(Call *call, History *history, Job *job, Error *error) {
    if (history->baseline) {
        if (!call_learn_version(call, history, error))
            return false;
        call_describe(call, history, job);
        return true;
    }
    const char *base = local_base_find(history, &call->arena);
    if (!base || !logged_add(history, base, false))
        return true;
    const char *version = vec_last(&history->entries)->build.bazel_version;
    call->version = version ? version : "";
    if (!call_take_version(call, error))
        return false;
    call_describe(call, history, job);
    if (!output_base_named(&call->invocation, &call->surroundings, &call->arena)) {
        job->entry.build.output_base = build_keep(&job->entry.build, base);
        job->entry.build.base_state = BASE_KEPT;
    }
    return true;
}

bool prediction_for_command(const char *const *arguments, size_t count, const char *revision,
                            const char *against, PredictionReport *report, Error *error) {
    *report = (PredictionReport){0};
    Call call;
    // Published builds need no Bazel here.
    bool valid =
        (call_open(&call, arguments, count, error) || against) && check_command(&call, error);
    if (!valid || against) {
        valid = valid && prediction_against(&call, against, revision, report, error);
        call_close(&call);
        return valid;
    }
    History history;
    Job job = {.fd = -1};
    GitQuestion git = {.name = revision};
    bool ok = archive_init(&history, call.surroundings.workspace, error) &&
              (!revision ||
               git_revision_open(&git.revision, call.surroundings.workspace, revision, error)) &&
              (!archive_exists(&history) || ingest_queue(&history, error)) &&
              describe(&call, &history, &job, error) &&
              predict_job(&call, &history, &job, &git, report, error);
    git_revision_close(&git.revision);
    job_close(&job);
    history_close(&history);
    call_close(&call);
    return ok;
}
