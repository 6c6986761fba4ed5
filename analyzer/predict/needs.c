// Which of the recorded actions a command needs.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

// An action's own last run is the best guide. Failing that, its run under another compilation
// mode or in another output base at least shows that it is needed, and what it costs.
typedef enum { OWN_DIRECTORY, OTHER_DIRECTORY, OTHER_BASE, DISTANCE_COUNT } Distance;

static Distance distance_of(const Run *layer, const Build *now) {
    if (!build_same_place(&layer->build, now))
        return OTHER_BASE;
    Arena scratch = {0};
    BuildChanges changes = changes_of_options(&layer->build, now, &scratch);
    Distance distance = OWN_DIRECTORY;
    vec_each (change, &changes)
        if ((option_flag(change_option(change))->traits & (FLAG_MOVES_OUTPUTS | FLAG_FOR_TOOLS)) ==
            FLAG_MOVES_OUTPUTS)
            distance = OTHER_DIRECTORY;
    arena_close(&scratch);
    return distance;
}

static void build_graph(Record *record) {
    const Runs *layers = record->request->layers;
    VEC(const Run *) ranked = {0};
    for (Distance distance = 0; distance < DISTANCE_COUNT; distance++)
        for (size_t i = layers->count; i--;)
            if (distance_of(&layers->items[i], record->request->build) == distance)
                vec_push(&ranked, &layers->items[i]);
    graph_init(&record->graph, ranked.items, ranked.count, true);
    vec_close(&ranked);
}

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
            distance = distance_of(node->run, record->request->build);
        if (node->audience == AUDIENCE_TOOL)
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
    const Surroundings *around = record->request->surroundings;
    TargetPattern pattern = target_pattern_parse(
        target, target_pattern_here(around->directory, around->workspace), &prediction->arena);
    bool found = pattern.negative;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (candidates[i] &&
            target_pattern_matches(&pattern, spawn_label(node->run, node->spawn))) {
            record->needed[i] = !pattern.negative;
            found = true;
        }
    }
    if (found)
        return;
    // An alias or a script has no spawn of its own, and a log does not show what it depends on.
    bool built = was_requested(record->request->timeline, target);
    if (built)
        memcpy(record->needed, candidates, graph->nodes.count);
    prediction_add_uncounted(
        prediction,
        cause_of(prediction, built ? UNCOUNTED_TARGET_WITHOUT_ACTION : UNCOUNTED_TARGET_NEVER_BUILT,
                 CAUSE_NEW_TARGET, (BuildChange){.kind = CHANGE_TARGET, .name = target}));
}

static bool stops_early(const Options *options) {
    return !option_is_on(options_find(options, "build"), true) ||
           !option_is_on(options_find(options, "analyze"), true) ||
           option_is_on(options_find(options, "check_up_to_date"), false);
}

void needs_find(Record *record, Prediction *prediction) {
    build_graph(record);
    const Graph *graph = &record->graph;
    const Build *now = record->request->build;
    record->needed = memory_alloc(graph->nodes.count, sizeof *record->needed);
    if (stops_early(&now->options)) {
        prediction_add_uncounted(prediction, (PredictedCause){.prospect = UNCOUNTED_STOPS_EARLY});
        return;
    }
    bool *candidates = find_candidates(record);
    vec_each (target, &record->request->invocation->targets)
        mark_roots(record, *target, candidates, prediction);

    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    graph_spread(graph, &graph->inputs, record->needed, false, reached);
    bool tests = command_runs_tests(now->command);
    for (size_t i = 0; i < graph->nodes.count; i++)
        record->needed[i] = (record->needed[i] || reached[i]) &&
                            (tests || graph->nodes.items[i].audience != AUDIENCE_TEST);
    free(reached);
    free(candidates);
}
