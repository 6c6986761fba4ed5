#include "bzwhy/predict/predict.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

// Whoever changes only how tests run means them to.
static bool rebuilds(const Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (outlook->likely[i] && graph->nodes.items[i].audience != AUDIENCE_TEST)
            return true;
    return false;
}

static bool is_avoidable(const Outlook *outlook) {
    const Build *now = outlook->build;
    bool avoidable = false;
    vec_each (cause, &outlook->prediction->causes)
        avoidable |= cause->kind != CAUSE_OUTPUT_BASE && cause->kind != CAUSE_BAZEL_VERSION &&
                     cause->kind != CAUSE_SAME_KEY;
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

static int compare_causes(const void *a, const void *b) {
    return cost_compare(((const PredictedCause *)a)->cost, ((const PredictedCause *)b)->cost);
}

// Any action may be a hit.
static void doubt_cacheable(Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    if (!cache_options_in_use(&outlook->build->options))
        return;
    for (size_t i = 0; i < graph->nodes.count; i++)
        outlook->certain[i] &= !graph->nodes.items[i].spawn->cacheable;
    outlook->prediction->may_hit_cache |= outlook->prediction->files.count > 0;
}

// Where the graph lacks inputs, any action may depend on one that runs, unless it is a compile that
// read nothing generated. Nor is it known which of them the targets need.
static void allow_for_unknown_inputs(Outlook *outlook) {
    const Record *record = outlook->record;
    const Graph *graph = &record->graph;
    if (!record_is_partial(record) || !memchr(outlook->reruns, true, graph->nodes.count))
        return;
    bool *others = memory_alloc(graph->nodes.count, sizeof *others);
    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    for (size_t i = 0; i < graph->nodes.count; i++)
        others[i] = !spawn_compiles_c(graph->nodes.items[i].run, graph->nodes.items[i].spawn);
    graph_spread(graph, &graph->users, others, false, reached);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        outlook->reruns[i] |= others[i] || reached[i];
        outlook->certain[i] = false;
    }
    free(others);
    free(reached);
}

static void sum_up(Outlook *outlook) {
    Prediction *prediction = outlook->prediction;
    allow_for_unknown_inputs(outlook);
    doubt_cacheable(outlook);
    ghosts_doubt(outlook);
    prediction->actions = outlook_cost(outlook, outlook->record->needed).spawns;
    prediction->certain = outlook_cost(outlook, outlook->certain);
    prediction->likely = outlook_cost(outlook, outlook->likely);
    prediction->rerun = outlook_cost(outlook, outlook->reruns);
    prediction->built_commit =
        outlook->record->checker ? outlook->record->checker->git_commit : NULL;
    prediction->only_tests = !rebuilds(outlook);
    vec_sort(&prediction->causes, compare_causes);
    wall_time_predict(outlook);
}

void predict(const PredictRequest *request, Prediction *prediction) {
    *prediction = (Prediction){0};
    Record record;
    record_init(&record, request, prediction);
    EditsGraph edits;
    edits_open(&edits, &record);
    Outlook outlook = {.record = &record,
                       .build = request->build,
                       .overrides = &(Variables){0},
                       .prediction = prediction};
    outlook_fill(&outlook);
    prediction->avoidable = !request->is_fresh && is_avoidable(&outlook);
    prediction->may_hit_cache = may_hit_cache(&outlook);
    if (prediction->avoidable)
        instead_find(&outlook);
    edits_prepare(&edits);
    unpriced_predict(&outlook);
    edits_predict(&outlook, &edits);
    repository_variables_predict(&outlook);
    sum_up(&outlook);
    outlook_close(&outlook);
    record_close(&record);
}

void prediction_close(Prediction *prediction) {
    arena_close(&prediction->arena);
}
