// What one variant of a command would re-run.
#include "outlook.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"

// Whether nothing of a layer is of use, and why.
static bool find_total_loss(Outlook *outlook, const Build *then, PredictedCause *loss) {
    Prediction *prediction = outlook->prediction;
    const Build *now = outlook->build;
    BuildChanges changes = changes_between(then, now, &prediction->arena);
    const BuildChange *user = changes_find(&changes, CHANGE_USER),
                      *bazel = changes_find(&changes, CHANGE_BAZEL);
    BuildChange base = {.kind = CHANGE_OUTPUT_BASE, .name = "", .after = now->output_base};
    if (then->container.id)
        *loss = cause_of(prediction, PREDICTED_CONTAINER_ONLY, CAUSE_OUTPUT_BASE, base);
    else if (!build_same_place(then, now))
        *loss = cause_of(prediction, user ? PREDICTED_OTHER_USER : PREDICTED_OTHER_BASE,
                         CAUSE_OUTPUT_BASE, user ? *user : base);
    else if (now->base_state == BASE_MISSING)
        *loss = cause_of(prediction, PREDICTED_BASE_GONE, CAUSE_OUTPUT_BASE, base);
    else if (now->base_state == BASE_CLEANED ||
             timeline_find_loss(outlook->record->request->timeline, then, now))
        *loss = cause_of(prediction, PREDICTED_BASE_EMPTIED, CAUSE_OUTPUT_BASE, base);
    else if (bazel && version_number(bazel->before) / 100 != version_number(bazel->after) / 100)
        *loss = cause_of(prediction, PREDICTED_BAZEL, CAUSE_BAZEL_VERSION, *bazel);
    else if (bazel)
        prediction_add_uncounted(
            prediction, cause_of(prediction, UNCOUNTED_BAZEL, CAUSE_BAZEL_VERSION, *bazel));
    return loss->changes.count;
}

// A flaky test has a failed spawn, and may yet have passed.
static void mark_failures(Outlook *outlook, Layer layer) {
    PredictedCause cause = {.prospect = PREDICTED_FAILED_BEFORE, .kind = CAUSE_SAME_KEY};
    for (const Node *node = layer.first; node < layer.end; node++) {
        if (!spawn_failed(node->spawn))
            continue;
        const Build *build =
            timeline_find(outlook->record->request->timeline, node->spawn->run_number);
        if (build && !number_is(build->exit_code, 0))
            outlook_mark(outlook, node, &cause, true);
    }
}

static void mark_not_held(Outlook *outlook) {
    PredictedCause cause = {.prospect = PREDICTED_NOT_HELD, .kind = CAUSE_SAME_KEY};
    vec_each (node, &outlook->record->graph.nodes)
        if (node->spawn->evicted)
            outlook_mark(outlook, node, &cause, false);
}

static void look_at_layer(Outlook *outlook, Layer layer) {
    const Record *record = outlook->record;
    if (!memchr(record->needed + (layer.first - record->graph.nodes.items), true,
                layer.end - layer.first))
        return;
    outlook->moved = false;
    PredictedCause loss = {0};
    if (find_total_loss(outlook, &layer.run->build, &loss)) {
        for (const Node *node = layer.first; node < layer.end; node++)
            outlook_mark(outlook, node, &loss, false);
    } else if (layer.run->build.options.known) {
        // What an option did not reach in a later build keeps the old value in its layer.
        const Build *settled = record->settled, *then = &layer.run->build;
        layer.options = settled && settled->number > then->number && !moves_outputs(then, settled)
                            ? settled
                            : then;
        options_predict(outlook, layer);
        coverage_predict(outlook, layer);
        if (record_is_partial(record))
            return;
        environment_predict(outlook, layer);
        cache_predict(outlook, layer);
        if (!outlook->is_trial) {
            mark_failures(outlook, layer);
            lost_outputs_predict(outlook, layer);
        }
    }
}

// A tool that was compiled differently still generates the same files, so its change ends with the
// actions that run it.
static void follow_downstream(Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    bool *by_tools = memory_alloc(graph->vertex_count, sizeof *by_tools);
    bool *by_others = memory_alloc(graph->vertex_count, sizeof *by_others);
    graph_spread(graph, &graph->users, outlook->alters, true, by_tools);
    for (size_t i = 0; i < graph->nodes.count; i++)
        outlook->alters[i] &= graph->nodes.items[i].audience != AUDIENCE_TOOL;
    graph_spread(graph, &graph->users, outlook->alters, false, by_others);
    for (size_t i = 0; i < graph->nodes.count; i++)
        outlook->reruns[i] |= by_tools[i] || by_others[i];
    free(by_tools);
    free(by_others);
}

void outlook_follow_tests(const Record *record, bool *nodes) {
    const Graph *graph = &record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        uint32_t test = graph_test_of_report(graph, &graph->nodes.items[i]);
        nodes[i] |= test && nodes[test - 1];
    }
}

void outlook_fill(Outlook *outlook) {
    const Record *record = outlook->record;
    const Graph *graph = &record->graph;
    const Revision *revision = record->request->revision;
    size_t count = graph->nodes.count;
    outlook->reruns = memory_alloc(count, sizeof(bool));
    outlook->alters = memory_alloc(count, sizeof(bool));
    outlook->certain = memory_alloc(count, sizeof(bool));
    outlook->likely = memory_alloc(count, sizeof(bool));
    for (size_t first = 0, end = 0; first < count && !(revision && revision->alone); first = end) {
        const Node *nodes = graph->nodes.items;
        while (end < count && nodes[end].run == nodes[first].run)
            end++;
        look_at_layer(outlook, (Layer){nodes + first, nodes + end, nodes[first].run, NULL});
    }
    if (record->request->is_fresh)
        mark_not_held(outlook);
    if (memchr(outlook->reruns, true, count)) {
        follow_downstream(outlook);
        outlook_follow_tests(record, outlook->reruns);
    }
    for (size_t i = 0; i < count; i++)
        outlook->likely[i] = outlook->reruns[i] = record->needed[i] && outlook->reruns[i];
}

Cost outlook_cost(const Outlook *outlook, const bool *nodes) {
    const Record *record = outlook->record;
    Cost cost = {0};
    for (size_t i = 0; i < record->graph.nodes.count; i++)
        if (nodes[i] && record->needed[i])
            cost_include(&cost, (Cost){1, record->millis[i]});
    return cost;
}

void outlook_close(Outlook *outlook) {
    free(outlook->reruns);
    free(outlook->alters);
    free(outlook->certain);
    free(outlook->likely);
}
