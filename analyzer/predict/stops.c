// Where a change is likely to stop, because an action runs and writes what it wrote before: an
// interface jar after an edit to a method's body, or an object after one to a comment.
//
// The baseline shows where earlier ones did. If an output is still as an older action read it, then
// its own action has run since to no effect.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

typedef enum { OUTCOME_UNKNOWN, OUTCOME_SPREAD, OUTCOME_STOPPED } Outcome;

static Outcome *find_outcomes(const Record *record) {
    const Graph *graph = &record->graph;
    Outcome *outcomes = memory_alloc(graph->nodes.count, sizeof *outcomes);
    Indexes after_edit = {0}, current = {0};
    vec_each (build, &record->request->timeline)
        *indexes_at(&after_edit, build->number) = build->summary.kinds == 1U << CAUSE_SOURCE;
    vec_each (node, &graph->nodes)
        vec_each (index, &node->spawn->produced)
            *indexes_at(&current, node->run->files.items[*index].path) =
                node->run->files.items[*index].digest;
    for (size_t i = 0; i < graph->files.count; i++) {
        const GraphFile *file = &graph->files.items[i];
        if (!file->producer || !record->readers[i].any ||
            *indexes_at(&current, file->origin) != file->file->digest)
            continue;
        uint32_t number = graph->nodes.items[file->producer - 1].spawn->run_number;
        Outcome outcome = record->readers[i].first < number ? OUTCOME_STOPPED : OUTCOME_SPREAD;
        if (*indexes_at(&after_edit, number) && outcome > outcomes[file->producer - 1])
            outcomes[file->producer - 1] = outcome;
    }
    vec_close(&after_edit);
    vec_close(&current);
    return outcomes;
}

// An action goes by its own last outcome, or else by those of its kind.
uint64_t *stops_learn(const Record *record) {
    const Graph *graph = &record->graph;
    Outcome *outcomes = find_outcomes(record);
    Indexes stops = {0}, spreads = {0}; // by mnemonic
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (outcomes[i])
            ++*indexes_at(outcomes[i] == OUTCOME_STOPPED ? &stops : &spreads,
                          graph->nodes.items[i].spawn->mnemonic);
    uint64_t *passes = memory_alloc(graph->nodes.count, sizeof *passes);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        bool is_interface =
            str_ends_one_of(run_str(node->run, spawn_main_output(node->run, node->spawn)),
                            rules_list(INTERFACE_ENDINGS));
        bool usually_stops = *indexes_at(&stops, node->spawn->mnemonic) + is_interface >
                             *indexes_at(&spreads, node->spawn->mnemonic);
        bool stopping = outcomes[i] ? outcomes[i] == OUTCOME_STOPPED : usually_stops;
        passes[i] = stopping && node->audience != AUDIENCE_TEST ? 0 : UINT64_MAX;
    }
    vec_close(&stops);
    vec_close(&spreads);
    free(outcomes);
    return passes;
}
