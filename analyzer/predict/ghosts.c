// Which recorded actions no longer exist. A log shows only what ran, so the baseline keeps them,
// and needs to: one may come back. They must not be counted for a pattern that matches their label.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/read/includes.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

// Its BUILD file no longer has the target.
static void mark_retired(const Record *record, bool *ghosts) {
    const Graph *graph = &record->graph;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        Label label = spawn_label(node->run, node->spawn);
        const Definition *file =
            node->spawn->label && !label.repository.size
                ? definitions_find_package(record->request->definitions, label.package)
                : NULL;
        if (!file || !definition_has_retired(file, label.name))
            continue;
        const PastCommand *command = past_command(record, node->spawn->run_number);
        ghosts[i] = !command || command->started < file->since;
    }
}

// Its results were lost, and a build of its target then finished without it.
static void mark_unmissed(const Record *record, bool *ghosts) {
    const Graph *graph = &record->graph;
    bool lost = false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        const Build *then = &node->run->build;
        if (i == 0 || node->run != node[-1].run)
            lost = distance_of(then, record->settled) != OWN_DIRECTORY ||
                   timeline_find_loss(record->request->timeline, then, record->settled);
        ghosts[i] |= lost && node->spawn->run_number < record->settled->number;
    }
}

static bool *find_sets_passed_over(const Record *record, const GraphRun *part, Indexes *paths) {
    const Run *run = part->run;
    bool *sets = memory_alloc(run->sets.count, sizeof *sets);
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files) {
            bool passed_over = record->passed_over[part->first_file + *file];
            *indexes_at(paths, run->files.items[*file].path) |= passed_over;
            sets[i] |= passed_over;
        }
        vec_each (member, &set->sets)
            sets[i] |= sets[*member];
        vec_each (tree, &set->trees)
            sets[i] |= sets[run->trees.items[*tree].files];
    }
    return sets;
}

// A file that it surely reads changed, and a build of its target then finished without it.
static void mark_passed_over(const Record *record, const GraphRun *part, const char *execroot,
                             bool *ghosts) {
    const Graph *graph = &record->graph;
    Indexes paths = {0};
    bool *sets = find_sets_passed_over(record, part, &paths);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (node->run != part->run || !sets[node->spawn->inputs])
            continue;
        // An action of another rule may tell Bazel which inputs it left unused.
        bool reads = includes_are_discovered(node->run, node->spawn)
                         ? *indexes_at(&paths, spawn_main_source(node->run, node->spawn))
                         : spawn_type(node->run, node->spawn)->role != ROLE_OTHER ||
                               str_is(run_str(node->run, node->spawn->mnemonic), "Genrule");
        ghosts[i] |= reads && !past_unrecorded_run(record, node, execroot);
    }
    vec_close(&paths);
    free(sets);
}

// What still has a ghost's output for an input would have run again if it existed.
static void mark_users(const Record *record, bool *ghosts) {
    const Graph *graph = &record->graph;
    bool *reached = memory_alloc(graph->vertex_count, sizeof *reached);
    graph_spread(graph, &graph->users, ghosts, false, reached);
    for (size_t i = 0; i < graph->nodes.count; i++)
        ghosts[i] |=
            reached[i] && graph->nodes.items[i].spawn->run_number < record->settled->number;
    free(reached);
}

void ghosts_find(Record *record) {
    const Graph *graph = &record->graph;
    bool *ghosts = record->ghosts = memory_alloc(graph->nodes.count, sizeof *ghosts);
    if (record->settled) {
        Arena scratch = {0};
        const char *base = record->settled->output_base;
        const char *execroot = base ? output_base_execroot(base, &scratch) : NULL;
        vec_each (part, &graph->runs)
            if (memchr(record->passed_over + part->first_file, true, part->run->files.count))
                mark_passed_over(record, part, execroot, ghosts);
        mark_users(record, ghosts);
        mark_unmissed(record, ghosts);
        arena_close(&scratch);
    }
    mark_retired(record, ghosts);
    for (size_t i = 0; i < graph->nodes.count; i++)
        ghosts[i] |= object_is_orphan(record, i);
}

// When a BUILD file that has lost targets was last edited; or 0.
static int64_t last_retirement(const Record *record) {
    int64_t last = 0;
    vec_each (file, &record->request->definitions->files)
        last = file->retired.count && file->since > last ? file->since : last;
    return last;
}

// A copy that a transition made has its original's label. If no action uses it, the rule that
// asked for it had no actions, and may be one that was deleted since.
void ghosts_doubt(Outlook *outlook) {
    const Record *record = outlook->record;
    const Graph *graph = &record->graph;
    int64_t retired = last_retirement(record);
    if (!retired)
        return;
    bool *sure = memory_alloc(graph->nodes.count, sizeof *sure);
    bool *used = memory_alloc(graph->vertex_count, sizeof *used);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        const PastCommand *command = past_command(record, node->spawn->run_number);
        uint32_t original = map_get(
            &graph->producers, graph_plain_key(run_str(node->run, node->spawn->outputs.items[0])));
        sure[i] = record->needed[i] &&
                  (!original || original == i + 1 || (command && command->started > retired));
    }
    graph_spread(graph, &graph->inputs, sure, false, used);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        outlook->certain[i] &= sure[i] || used[i];
        outlook->likely[i] &= sure[i] || used[i];
    }
    free(sure);
    free(used);
}
