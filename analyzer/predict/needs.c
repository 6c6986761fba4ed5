// Which of the recorded actions a command needs.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

// Which nodes can stand for a target. Its actions differ between modes, as with .o and .pic.o,
// so only those of the nearest count.
static bool *find_candidates(const Record *record) {
    const Graph *graph = &record->graph;
    bool *candidates = memory_alloc(graph->nodes.count, sizeof *candidates);
    Map nearest = {0};
    Distance distance = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (i == 0 || node->run != node[-1].run)
            distance = distance_of(&node->run->build, record->request->build);
        if (node->audience == AUDIENCE_TOOL || record->ghosts[i])
            continue;
        Str folder = path_directory(run_str(node->run, node->spawn->outputs.items[0]));
        uint32_t *seen =
            map_slot(&nearest, node->spawn->label ? node->spawn->label : graph_key(folder));
        *seen = *seen ? *seen : distance + 1;
        candidates[i] = *seen == distance + 1;
    }
    map_close(&nearest);
    return candidates;
}

static bool was_requested(Timeline timeline, const char *target) {
    vec_each (build, &timeline)
        vec_each (each, &build->targets)
            if (strcmp(*each, target) == 0 &&
                (build->summary.ran.spawns || build->summary.cache_hits))
                return true;
    return false;
}

static void mark_roots(Record *record, const char *target, const bool *candidates,
                       Prediction *prediction) {
    const Graph *graph = &record->graph;
    TargetPattern pattern = past_pattern(record->request, target, &prediction->arena);
    bool found = false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (candidates[i] && spawn_is_requested(node->run, node->spawn, &pattern)) {
            record->needed[i] = !pattern.negative;
            found = true;
        }
    }
    if (pattern.negative || (found && past_has_finished(record, target)))
        return;
    // An alias or a script has no spawn of its own, and a log does not show what it depends on.
    bool built = !found && was_requested(record->request->timeline, target);
    if (built)
        memcpy(record->needed, candidates, graph->nodes.count);
    Prospect prospect = found   ? UNCOUNTED_TARGET_UNFINISHED
                        : built ? UNCOUNTED_TARGET_WITHOUT_ACTION
                                : UNCOUNTED_TARGET_NEVER_BUILT;
    prediction_add_uncounted(prediction,
                             cause_of(prediction, prospect, CAUSE_NEW_TARGET,
                                      (BuildChange){.kind = CHANGE_TARGET, .name = target}));
}

// Without inputs, nothing tells which actions a target needs.
static void mark_nearest_layer(Record *record) {
    const Graph *graph = &record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++)
        record->needed[i] = graph->nodes.items[i].run == graph->runs.items->run ||
                            graph->nodes.items[i].audience == AUDIENCE_TOOL;
}

void needs_find(Record *record, Prediction *prediction) {
    const Graph *graph = &record->graph;
    const Build *now = record->request->build;
    record->needed = memory_alloc(graph->nodes.count, sizeof *record->needed);
    if (options_run_nothing(&now->options)) {
        prediction_add_uncounted(prediction, (PredictedCause){.prospect = UNCOUNTED_STOPS_EARLY});
        return;
    }
    bool *candidates = find_candidates(record);
    if (record_is_partial(record)) {
        mark_nearest_layer(record);
        prediction_add_uncounted(prediction, (PredictedCause){.prospect = UNCOUNTED_UNRECORDED,
                                                              .kind = CAUSE_NO_BASELINE});
    } else {
        vec_each (target, &now->targets)
            mark_roots(record, *target, candidates, prediction);
    }

    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    graph_spread(graph, &graph->inputs, record->needed, false, reached);
    bool tests = command_runs_tests(now->command);
    for (size_t i = 0; i < graph->nodes.count; i++)
        record->needed[i] = (record->needed[i] || reached[i]) &&
                            (tests || graph->nodes.items[i].audience != AUDIENCE_TEST);
    free(reached);
    free(candidates);
}
