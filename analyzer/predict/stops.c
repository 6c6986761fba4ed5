// Where a change is likely to stop, because an action runs and writes what it wrote before: an
// interface jar after an edit to a method's body, or an object after one to a comment.
//
// The baseline shows where earlier ones did. If an output is still as an older action read it, then
// its own action has run since to no effect.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

typedef enum { OUTCOME_UNKNOWN, OUTCOME_SPREAD, OUTCOME_STOPPED } Outcome;

static const Node *producer_of(const Record *record, size_t file) {
    uint32_t producer = record->graph.files.items[file].producer;
    return producer && record->readers[file].any ? &record->graph.nodes.items[producer - 1] : NULL;
}

// By the output's path. Each output has its own, since a jar changes where its .jdeps does not.
static Indexes find_outcomes(const Record *record) {
    const Graph *graph = &record->graph;
    Indexes outcomes = {0}, after_edit = {0}, current = {0};
    vec_each (build, &record->request->timeline)
        *indexes_at(&after_edit, build->number) = build->summary.kinds == 1U << CAUSE_SOURCE;
    vec_each (node, &graph->nodes)
        vec_each (index, &node->spawn->produced)
            *indexes_at(&current, node->run->files.items[*index].path) =
                node->run->files.items[*index].digest;
    for (size_t i = 0; i < graph->files.count; i++) {
        const GraphFile *file = &graph->files.items[i];
        const Node *producer = producer_of(record, i);
        if (!producer || *indexes_at(&current, file->origin) != file->file->digest)
            continue;
        uint32_t number = producer->spawn->run_number;
        uint32_t *known = indexes_at(&outcomes, file->origin);
        Outcome outcome = record->readers[i].first < number ? OUTCOME_STOPPED : OUTCOME_SPREAD;
        if (*indexes_at(&after_edit, number) && outcome > *known)
            *known = outcome;
    }
    vec_close(&after_edit);
    vec_close(&current);
    return outcomes;
}

// An output goes by its own last outcome, or else by the main outputs of its kind of action.
bool *stops_learn(const Record *record) {
    const Graph *graph = &record->graph;
    Indexes outcomes = find_outcomes(record);
    Indexes stops = {0}, spreads = {0}; // by mnemonic
    vec_each (node, &graph->nodes) {
        Outcome outcome = *indexes_at(&outcomes, spawn_main_output(node->run, node->spawn));
        if (outcome)
            ++*indexes_at(outcome == OUTCOME_STOPPED ? &stops : &spreads, node->spawn->mnemonic);
    }
    bool *same = memory_alloc(graph->files.count, sizeof *same);
    for (size_t i = 0; i < graph->files.count; i++) {
        const Node *producer = producer_of(record, i);
        if (!producer || producer->audience == AUDIENCE_TEST)
            continue;
        Id origin = graph->files.items[i].origin, mnemonic = producer->spawn->mnemonic;
        Str path = run_str(producer->run, origin);
        Outcome outcome = *indexes_at(&outcomes, origin);
        same[i] = outcome ? outcome == OUTCOME_STOPPED
                          : str_ends_one_of(path, rules_list(SIDE_OUTPUTS)) ||
                                *indexes_at(&stops, mnemonic) + file_is_interface(path) >
                                    *indexes_at(&spreads, mnemonic);
    }
    vec_each (file, &record->stale)
        vec_each (version, &file->versions)
            same[*version] = false;
    vec_close(&stops);
    vec_close(&spreads);
    vec_close(&outcomes);
    return same;
}
