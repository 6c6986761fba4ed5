#include "bzwhy/predict/forecast.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option_reach.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/record/output_base.h"

static int64_t node_millis(const Record *record, const Node *node) {
    bool untimed = (node->layer->lacks & LACKS_TIMES) || node->spawn->cache_hit;
    return untimed ? record->usual_millis : node->spawn->millis;
}

void outlook_mark(Outlook *outlook, size_t node, CauseKind kind, const char *title, bool alters) {
    Prediction *prediction = outlook->prediction;
    const Node *marked = &outlook->record->graph.nodes.items[node];
    if (outlook->moved && kind != CAUSE_CONFIGURATION && marked->scope != SCOPE_TOOL)
        return;
    Reason *found = NULL;
    vec_each (reason, &prediction->reasons)
        found = strcmp(reason->title, title) == 0 ? reason : found;
    if (!found) {
        vec_push(&prediction->reasons,
                 (Reason){.kind = kind, .title = arena_strdup(&prediction->arena, title)});
        found = vec_last(&prediction->reasons);
    }
    found->cost.spawns++;
    found->cost.millis += node_millis(outlook->record, marked);
    outlook->reruns[node] = true;
    outlook->alters[node] |= alters;
}

static void add_note(Prediction *prediction, const char *text) {
    vec_each (note, &prediction->notes)
        if (strcmp(*note, text) == 0)
            return;
    vec_push(&prediction->notes, text);
}

void outlook_note(Outlook *outlook, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    add_note(outlook->prediction, text_finish(&text, &outlook->prediction->arena));
}

// Why nothing of a layer is of use, or NULL.
static const char *total_loss(Outlook *outlook, const Facts *then, CauseKind *kind) {
    const Facts *now = outlook->facts;
    Arena *arena = &outlook->prediction->arena;
    *kind = CAUSE_OUTPUT_BASE;
    if (then->values[FACT_CONTAINER])
        return "Built only in a container so far";
    if (!facts_same_place(then, now) && then->values[FACT_USER] &&
        !facts_agree(then, now, FACT_USER))
        return arena_printf(arena, "Another user's output base: %s, not %s", now->values[FACT_USER],
                            then->values[FACT_USER]);
    if (!facts_same_place(then, now))
        return arena_printf(arena, "Another output base: %s", now->values[FACT_OUTPUT_BASE]);
    if (facts_value_is(now, FACT_OUTPUT_BASE_STATE, "missing"))
        return arena_printf(arena, "The output base is gone: %s", now->values[FACT_OUTPUT_BASE]);
    Timeline timeline = {outlook->record->history->timeline.items,
                         outlook->record->history->timeline.count};
    Facts latest = *now;
    latest.values[FACT_RUN_NUMBER] = "4294967295";
    if (facts_value_is(now, FACT_OUTPUT_BASE_STATE, "cleaned") ||
        timeline_find_loss(timeline, then, &latest))
        return "The output base was emptied, as by `bazel clean`";

    const char *was = then->values[FACT_BAZEL_VERSION];
    const char *is = now->values[FACT_BAZEL_VERSION];
    *kind = CAUSE_BAZEL_VERSION;
    if (was && is && invocation_version(was) / 100 != invocation_version(is) / 100)
        return arena_printf(arena, "Bazel changed: %s → %s", was, is);
    if (was && is && strcmp(was, is) != 0)
        outlook_note(outlook, "Bazel changed from %s to %s, which may re-run anything.", was, is);
    return NULL;
}

static void look_at_layer(Outlook *outlook, size_t first, size_t end) {
    const Record *record = outlook->record;
    const Facts *then = &record->graph.nodes.items[first].layer->facts;
    if (!memchr(record->needed + first, true, end - first))
        return;
    outlook->moved = false;
    CauseKind kind;
    const char *loss = total_loss(outlook, then, &kind);
    for (size_t i = first; loss && i < end; i++)
        if (record->needed[i])
            outlook_mark(outlook, i, kind, loss, false);
    if (!loss && then->has_options) {
        forecast_options(outlook, first, end);
        forecast_environment(outlook, first, end);
        forecast_cache(outlook, first, end);
    }
}

static int compare_reasons(const void *a, const void *b) {
    return cost_compare(((const Reason *)a)->cost, ((const Reason *)b)->cost);
}

// A tool that was compiled differently still generates the same files, so its change ends with the
// actions that run it.
static void follow_downstream(Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    bool *by_tools = memory_alloc(graph->vertex_count, sizeof *by_tools);
    bool *by_others = memory_alloc(graph->vertex_count, sizeof *by_others);
    graph_spread(graph, &graph->users, outlook->alters, true, by_tools);
    for (size_t i = 0; i < graph->nodes.count; i++)
        outlook->alters[i] &= graph->nodes.items[i].scope != SCOPE_TOOL;
    graph_spread(graph, &graph->users, outlook->alters, false, by_others);
    for (size_t i = 0; i < graph->nodes.count; i++)
        outlook->reruns[i] |= by_tools[i] || by_others[i];
    free(by_tools);
    free(by_others);
}

void forecast_outlook(Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    Prediction *prediction = outlook->prediction;
    size_t count = graph->nodes.count;
    outlook->reruns = memory_alloc(graph->vertex_count, sizeof(bool));
    outlook->alters = memory_alloc(count, sizeof(bool));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && graph->nodes.items[end].layer == graph->nodes.items[first].layer)
            end++;
        look_at_layer(outlook, first, end);
    }
    follow_downstream(outlook);
    for (size_t i = 0; i < count; i++) {
        outlook->reruns[i] = outlook->record->needed[i] && outlook->reruns[i];
        prediction->actions += outlook->record->needed[i];
        prediction->rerun.spawns += outlook->reruns[i];
        if (outlook->reruns[i])
            prediction->rerun.millis += node_millis(outlook->record, &graph->nodes.items[i]);
    }
    vec_sort(&prediction->reasons, compare_reasons);
    free(outlook->alters);
    outlook->alters = NULL;
}

// Whoever changes only how tests run means them to.
static bool rebuilds(const Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (outlook->reruns[i] && graph->nodes.items[i].scope != SCOPE_TEST)
            return true;
    return false;
}

static void conclude(const Outlook *outlook, const HistoryEntry *largest) {
    Prediction *prediction = outlook->prediction;
    if (largest && largest->ran.millis)
        prediction->wall_millis =
            (int64_t)((double)prediction->rerun.millis * (double)largest->wall_millis /
                      (double)largest->ran.millis);
    vec_each (reason, &prediction->reasons)
        prediction->avoidable |=
            reason->kind != CAUSE_OUTPUT_BASE && reason->kind != CAUSE_BAZEL_VERSION;
    vec_each (layer, &outlook->record->layers)
        prediction->avoidable |= prediction->rerun.spawns && !layer->facts.values[FACT_CONTAINER] &&
                                 !facts_value_is(outlook->facts, FACT_OUTPUT_BASE_STATE, "kept") &&
                                 !facts_agree(&layer->facts, outlook->facts, FACT_USER);
    prediction->avoidable &= rebuilds(outlook);
    vec_each (entry, &outlook->record->history->entries)
        prediction->may_hit_cache |=
            forecast_uses_cache(outlook->facts) && forecast_uses_cache(&entry->facts) &&
            !outlook->restore.count && options_are_equivalent(&entry->facts, outlook->facts);
    if (prediction->avoidable)
        forecast_instead(outlook);
}

bool forecast(const Call *call, History *history, Job *job, Prediction *prediction, Error *error) {
    Record record = {.call = call, .history = history};
    pool_init(&record.pool);
    output_base_settle(history, job);
    bool ok = baseline_load(history, history->baseline, &record.pool, &record.layers, error);
    history_release(history);
    if (ok && !record.layers.count)
        ok = error_set(error, "a prediction needs a recorded build of this workspace; run "
                              "`bzwhy bazel build ...`, or `bzwhy init` to record them all");
    if (ok) {
        const HistoryEntry *largest = NULL;
        vec_each (entry, &history->entries)
            if (entry->ran.spawns && (!largest || entry->ran.millis > largest->ran.millis))
                largest = entry;
        record.usual_millis = largest ? largest->ran.millis / largest->ran.spawns : 0;
        forecast_needs(&record, &job->entry.facts, prediction);
        Outlook outlook = {.record = &record,
                           .facts = &job->entry.facts,
                           .overrides = &(Variables){0},
                           .prediction = prediction};
        forecast_outlook(&outlook);
        conclude(&outlook, largest);
        outlook_close(&outlook);
    }
    free(record.needed);
    graph_close(&record.graph);
    runs_close(&record.layers);
    pool_close(&record.pool);
    return ok;
}

void outlook_close(Outlook *outlook) {
    free(outlook->reruns);
    vec_close(&outlook->restore);
}
