#include "bzwhy/predict/predict.h"

#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/changes.h"
#include "outlook.h"

// Whoever changes only how tests run means them to.
static bool rebuilds(const Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (outlook->reruns[i] && graph->nodes.items[i].audience != AUDIENCE_TEST)
            return true;
    return false;
}

static bool is_avoidable(const Outlook *outlook) {
    const Build *now = outlook->build;
    bool avoidable = false;
    vec_each (cause, &outlook->prediction->causes)
        avoidable |= cause->kind != CAUSE_OUTPUT_BASE && cause->kind != CAUSE_BAZEL_VERSION;
    // Another user, as under sudo, has the results.
    vec_each (layer, outlook->record->request->layers)
        avoidable |= !layer->build.container.id && now->base_state != BASE_KEPT &&
                     !strings_equal(layer->build.user, now->user);
    return avoidable && rebuilds(outlook);
}

static bool may_hit_cache(const Outlook *outlook) {
    if (!cache_options_in_use(&outlook->build->options) || outlook->restore.count)
        return false;
    vec_each (build, &outlook->record->request->timeline)
        if (cache_options_in_use(&build->options) && changes_no_option(build, outlook->build))
            return true;
    return false;
}

static const Build *find_largest(Timeline timeline) {
    const Build *largest = NULL;
    vec_each (build, &timeline)
        if (build->summary.ran.spawns &&
            (!largest || build->summary.ran.millis > largest->summary.ran.millis))
            largest = build;
    return largest;
}

void predict(const PredictRequest *request, Prediction *prediction) {
    *prediction = (Prediction){0};
    const Build *largest = find_largest(request->timeline);
    Cost pace = largest ? largest->summary.ran : (Cost){0};
    Record record = {.request = request,
                     .usual_millis = pace.spawns ? pace.millis / pace.spawns : 0};
    needs_find(&record, prediction);
    Outlook outlook = {.record = &record,
                       .build = request->build,
                       .overrides = &(Variables){0},
                       .prediction = prediction};
    outlook_fill(&outlook);

    if (pace.millis)
        prediction->wall_millis =
            (int64_t)((double)prediction->rerun.millis * (double)largest->summary.wall_millis /
                      (double)pace.millis);
    prediction->avoidable = is_avoidable(&outlook);
    prediction->may_hit_cache = may_hit_cache(&outlook);
    if (prediction->avoidable)
        instead_find(&outlook);
    free(outlook.reruns);
    free(record.needed);
    graph_close(&record.graph);
}

void prediction_close(Prediction *prediction) {
    arena_close(&prediction->arena);
}
