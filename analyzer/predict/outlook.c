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
        options_predict(outlook, layer);
        environment_predict(outlook, layer);
        cache_predict(outlook, layer);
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

static int compare_causes(const void *a, const void *b) {
    return cost_compare(((const PredictedCause *)a)->cost, ((const PredictedCause *)b)->cost);
}

void outlook_fill(Outlook *outlook) {
    const Record *record = outlook->record;
    const Graph *graph = &record->graph;
    Prediction *prediction = outlook->prediction;
    size_t count = graph->nodes.count;
    outlook->reruns = memory_alloc(graph->vertex_count, sizeof(bool));
    outlook->alters = memory_alloc(count, sizeof(bool));
    for (size_t first = 0, end = 0; first < count; first = end) {
        const Node *nodes = graph->nodes.items;
        while (end < count && nodes[end].run == nodes[first].run)
            end++;
        look_at_layer(outlook, (Layer){nodes + first, nodes + end, nodes[first].run});
    }
    follow_downstream(outlook);
    for (size_t i = 0; i < count; i++) {
        outlook->reruns[i] = record->needed[i] && outlook->reruns[i];
        prediction->actions += record->needed[i];
        prediction->rerun.spawns += outlook->reruns[i];
        if (outlook->reruns[i])
            prediction->rerun.millis += node_millis(record, &graph->nodes.items[i]);
    }
    vec_sort(&prediction->causes, compare_causes);
    free(outlook->alters);
    outlook->alters = NULL;
}
