// Which of the recorded actions a command needs.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option_settings.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/predict/forecast.h"

// An action's own last run is the best guide. Failing that, its run under another compilation
// mode or in another output base at least shows that it is needed, and what it costs.
typedef enum { OWN_DIRECTORY, OTHER_DIRECTORY, OTHER_BASE, DISTANCE_COUNT } Distance;

static Distance distance_of(const Record *record, const Run *layer, const Facts *now) {
    if (!facts_same_place(&layer->facts, now))
        return OTHER_BASE;
    Settings settings = {0};
    if (layer->facts.has_options)
        settings_compare(&layer->facts, now, &record->history->arena, &settings);
    Distance distance = OWN_DIRECTORY;
    vec_each (setting, &settings)
        if (setting->reach == REACH_DIRECTORY && !str_starts(str(setting->name), "host_"))
            distance = OTHER_DIRECTORY;
    settings_close(&settings);
    return distance;
}

static void build_graph(Record *record, const Facts *now) {
    VEC(const Run *) ranked = {0};
    for (Distance distance = 0; distance < DISTANCE_COUNT; distance++)
        for (size_t i = record->layers.count; i--;)
            if (distance_of(record, &record->layers.items[i], now) == distance)
                vec_push(&ranked, &record->layers.items[i]);
    graph_init(&record->graph, ranked.items, ranked.count);
    vec_close(&ranked);
}

// Which nodes can stand for a target. Its actions differ between modes, as with .o and .pic.o,
// so only those of the nearest count.
static bool *find_candidates(const Record *record, const Facts *now) {
    const Graph *graph = &record->graph;
    bool *candidates = memory_alloc(graph->nodes.count, sizeof *candidates);
    Map nearest = {0};
    Distance distance = 0;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (i == 0 || node->layer != node[-1].layer)
            distance = distance_of(record, node->layer, now);
        if (node->scope == SCOPE_TOOL)
            continue;
        Str folder = path_directory(run_str(node->layer, node->spawn->outputs.items[0]));
        uint32_t *seen =
            map_slot(&nearest, node->spawn->label ? node->spawn->label : graph_key(folder));
        *seen = *seen ? *seen : distance + 1;
        candidates[i] = *seen == distance + 1;
    }
    map_close(&nearest);
    return candidates;
}

static bool was_requested(const History *history, const char *target) {
    vec_each (entry, &history->entries) {
        const char *targets = entry->facts.values[FACT_TARGETS];
        for (Str rest = str(targets ? targets : ""); rest.size;)
            if (str_is(str_cut(&rest, '\n'), target) && (entry->ran.spawns || entry->cache_hits))
                return true;
    }
    return false;
}

static void mark_roots(Record *record, const TargetPattern *pattern, const bool *candidates,
                       Prediction *prediction) {
    const Graph *graph = &record->graph;
    bool found = pattern->negative;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (candidates[i] && target_pattern_matches(pattern, node->layer, node->spawn)) {
            record->needed[i] = !pattern->negative;
            found = true;
        }
    }
    if (found)
        return;
    // An alias or a script has no spawn of its own, and a log does not show what it depends on.
    bool built = was_requested(record->history, pattern->text);
    if (built)
        memcpy(record->needed, candidates, graph->nodes.count);
    vec_push(&prediction->notes,
             arena_printf(&prediction->arena,
                          built ? "%s runs no command of its own, so every recorded "
                                  "action is counted for it."
                                : "No recorded build has built %s, so it is not counted.",
                          pattern->text));
}

static bool stops_early(const Facts *now) {
    const Option *options = now->options.items;
    size_t count = now->options.count;
    return !option_is_on(options_find(options, count, "build"), true) ||
           !option_is_on(options_find(options, count, "analyze"), true) ||
           option_is_on(options_find(options, count, "check_up_to_date"), false);
}

void forecast_needs(Record *record, const Facts *now, Prediction *prediction) {
    build_graph(record, now);
    const Graph *graph = &record->graph;
    const Call *call = record->call;
    const char *here = call->surroundings.directory + strlen(call->surroundings.workspace);
    record->needed = memory_alloc(graph->nodes.count, sizeof *record->needed);
    if (stops_early(now)) {
        vec_push(&prediction->notes, "These options stop Bazel before it runs any action.");
        return;
    }
    bool *candidates = find_candidates(record, now);
    vec_each (target, &call->invocation.targets) {
        TargetPattern pattern =
            target_pattern_parse(*target, here + (*here == '/'), &record->history->arena);
        mark_roots(record, &pattern, candidates, prediction);
    }
    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    graph_spread(graph, &graph->inputs, record->needed, false, reached);
    bool tests = str_is_one_of(str(call->invocation.command), "test coverage");
    for (size_t i = 0; i < graph->nodes.count; i++)
        record->needed[i] = (record->needed[i] || reached[i]) &&
                            (tests || graph->nodes.items[i].scope != SCOPE_TEST);
    free(reached);
    free(candidates);
}
