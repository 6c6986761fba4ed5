// A target's object files are linked together, so one that is used otherwise than the rest has come
// or gone.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

// Equal for the objects of one target in one folder of bazel-out; 0 for any other node.
static uint64_t target_key(const Node *node) {
    Str output = run_str(node->run, spawn_main_output(node->run, node->spawn));
    if (!file_is_object(output))
        return 0;
    return node->spawn->label ? hash_pair(node->spawn->label, hash_str(path_configuration(output)))
                              : hash_str(path_directory(output));
}

void objects_find_uses(Record *record) {
    const Graph *graph = &record->graph;
    ObjectUse *uses = record->object_uses = memory_alloc(graph->nodes.count, sizeof *uses);
    for (size_t i = 0; i < graph->files.count; i++)
        if (graph->files.items[i].producer)
            readers_add(&uses[graph->files.items[i].producer - 1].own, record->readers[i]);
    Map first_by_target = {0};
    Indexes firsts = {0};
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        uint64_t key = target_key(&graph->nodes.items[i]);
        uint32_t *first = key ? map_slot(&first_by_target, key) : NULL;
        if (!first)
            continue;
        *first = *first ? *first : i + 1;
        *indexes_at(&firsts, i) = *first;
        readers_add(&uses[*first - 1].siblings, uses[i].own);
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (*indexes_at(&firsts, i))
            uses[i].siblings = uses[*indexes_at(&firsts, i) - 1].siblings;
    map_close(&first_by_target);
    vec_close(&firsts);
}

bool object_is_orphan(const Record *record, size_t node) {
    const ObjectUse *use = &record->object_uses[node];
    return !use->own.any && use->siblings.last > record->graph.nodes.items[node].spawn->run_number;
}
