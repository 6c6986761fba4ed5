// Makes an Impact from a Graph.
#include "bzwhy/base/memory.h"
#include "bzwhy/graph/impact.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "impact_kinds.h"

typedef struct {
    uint32_t input, user;
} Use;

typedef struct {
    const Graph *graph;
    Includes *includes;
    VEC(Use) uses;
    VEC(uint8_t) kinds;
    Indexes last_version, earlier_version; // files + 1: by path, and for each file
    Indexes vertex_by_group;
    uint32_t unknown_compiles;
} Builder;

static void add_use(Builder *builder, size_t input, size_t user) {
    vec_push(&builder->uses, (Use){(uint32_t)input, (uint32_t)user});
}

static void add_files(Builder *builder) {
    const Graph *graph = builder->graph;
    for (uint32_t i = 0; i < graph->files.count; i++) {
        const GraphFile *file = &graph->files.items[i];
        bool is_code = c_file_is_code(run_str(graph->runs.items->run, file->file->path));
        vec_push(&builder->kinds, is_code ? VERTEX_HEADER : VERTEX_FILE);
        if (file->producer)
            add_use(builder, file->producer - 1, graph->vertex_count + i);
        uint32_t *last = indexes_at(&builder->last_version, file->file->path);
        vec_push(&builder->earlier_version, *last);
        *last = i + 1;
    }
}

static void add_sets(Builder *builder, const GraphRun *part) {
    const Run *run = part->run;
    size_t sets = part->first_set, files = builder->graph->vertex_count + part->first_file;
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files)
            add_use(builder, files + *file, sets + i);
        vec_each (member, &set->sets)
            add_use(builder, sets + *member, sets + i);
        vec_each (index, &set->trees) {
            const RunfilesTree *tree = &run->trees.items[*index];
            add_use(builder, sets + tree->files, sets + i);
            add_use(builder, sets + tree->symlinks, sets + i);
            add_use(builder, sets + tree->root_symlinks, sets + i);
        }
    }
}

static uint32_t add_group(Builder *builder, List paths) {
    uint32_t group = (uint32_t)builder->kinds.count;
    vec_push(&builder->kinds, VERTEX_GROUP);
    vec_each (path, &paths) {
        uint32_t version = *path ? *indexes_at(&builder->last_version, *path) : 0;
        for (; version; version = *indexes_at(&builder->earlier_version, version - 1)) {
            size_t file = builder->graph->vertex_count + version - 1;
            builder->kinds.items[file] = VERTEX_HEADER;
            add_use(builder, file, group);
        }
    }
    return group;
}

static VertexKind add_reads(Builder *builder, uint32_t index, bool wanted) {
    const Node *node = &builder->graph->nodes.items[index];
    if (!includes_are_discovered(node->run, node->spawn))
        return VERTEX_ACTION;
    Id source = spawn_main_source(node->run, node->spawn);
    if (!source)
        return VERTEX_ACTION;
    add_use(builder, add_group(builder, (List){&source, 1}), index);
    List groups;
    if (!wanted || !builder->includes ||
        !includes_find(builder->includes, node->run, node->spawn, &groups))
        return VERTEX_UNKNOWN_COMPILE;
    vec_each (group, &groups) {
        uint32_t *vertex = indexes_at(&builder->vertex_by_group, *group);
        *vertex = *vertex ? *vertex : add_group(builder, includes_group(builder->includes, *group));
        add_use(builder, *vertex, index);
    }
    return VERTEX_COMPILE;
}

static void add_nodes(Builder *builder, const bool *wanted) {
    const Graph *graph = builder->graph;
    const GraphRun *part = graph->runs.items;
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        while (part->run != node->run)
            part++;
        add_use(builder, part->first_set + node->spawn->inputs, i);
        uint32_t test = graph_test_of_report(graph, node);
        if (test)
            add_use(builder, test - 1, i);
        VertexKind kind = add_reads(builder, i, wanted[i]);
        builder->kinds.items[i] = (uint8_t)kind;
        builder->unknown_compiles += wanted[i] && kind == VERTEX_UNKNOWN_COMPILE;
    }
}

// Sorts the uses into a list of users for each vertex.
static void list_users(Impact *impact, const Builder *builder) {
    memset(impact->first_user, 0, (impact->count + 2) * sizeof *impact->first_user);
    vec_each (use, &builder->uses)
        impact->first_user[use->input + 2]++;
    for (uint32_t i = 0; i < impact->count; i++)
        impact->first_user[i + 2] += impact->first_user[i + 1];
    vec_each (use, &builder->uses)
        impact->users[impact->first_user[use->input + 1]++] = use->user;
}

// A vertex is ranked once all its users are, from the end. A cycle, which stale layers can form, is
// cut where the walk closes it.
static void rank_vertices(Impact *impact) {
    uint32_t *next = memory_alloc(impact->count, sizeof *next); // the user to visit, + 1
    Indexes stack = {0};
    uint32_t rank = impact->count;
    for (uint32_t start = 0; start < impact->count; start++) {
        if (!next[start])
            vec_push(&stack, start);
        while (stack.count) {
            uint32_t vertex = *vec_last(&stack);
            uint32_t at = next[vertex] ? next[vertex] - 1 : impact->first_user[vertex];
            next[vertex] = at + 2;
            if (at == impact->first_user[vertex + 1]) {
                impact->rank_by_vertex[vertex] = --rank;
                impact->vertex_by_rank[rank] = vec_pop(&stack);
            } else if (!next[impact->users[at]]) {
                vec_push(&stack, impact->users[at]);
            }
        }
    }
    vec_close(&stack);
    free(next);
}

static void lay_out(Impact *impact, Builder *builder) {
    uint32_t count = impact->count = (uint32_t)builder->kinds.count;
    impact->rank_by_vertex = memory_alloc(count, sizeof *impact->rank_by_vertex);
    impact->vertex_by_rank = memory_alloc(count, sizeof *impact->vertex_by_rank);
    impact->first_user = memory_alloc(count + 2, sizeof *impact->first_user);
    impact->users = memory_alloc(builder->uses.count, sizeof *impact->users);
    impact->kinds = memory_alloc(count, sizeof *impact->kinds);
    impact->flows = memory_alloc(count, sizeof *impact->flows);
    impact->pending = memory_alloc(count / 64 + 1, sizeof *impact->pending);
    list_users(impact, builder);
    rank_vertices(impact);
    size_t kept = 0;
    vec_each (use, &builder->uses) {
        Use ranked = {impact->rank_by_vertex[use->input], impact->rank_by_vertex[use->user]};
        if (ranked.input < ranked.user)
            builder->uses.items[kept++] = ranked;
    }
    builder->uses.count = kept;
    list_users(impact, builder);
    for (uint32_t i = 0; i < count; i++)
        impact->kinds[impact->rank_by_vertex[i]] = builder->kinds.items[i];
}

void impact_init(Impact *impact, const Graph *graph, Includes *includes, const bool *wanted) {
    *impact = (Impact){.graph = graph};
    Builder builder = {.graph = graph, .includes = includes};
    vec_reserve(&builder.kinds, graph->vertex_count);
    memset(builder.kinds.items, VERTEX_SET, builder.kinds.count = graph->vertex_count);
    add_files(&builder);
    vec_each (part, &graph->runs)
        add_sets(&builder, part);
    add_nodes(&builder, wanted);
    impact->unknown_compiles = builder.unknown_compiles;
    lay_out(impact, &builder);
    vec_close(&builder.uses);
    vec_close(&builder.kinds);
    vec_close(&builder.last_version);
    vec_close(&builder.earlier_version);
    vec_close(&builder.vertex_by_group);
}

void impact_close(Impact *impact) {
    free(impact->rank_by_vertex);
    free(impact->vertex_by_rank);
    free(impact->first_user);
    free(impact->users);
    free(impact->kinds);
    free(impact->flows);
    free(impact->pending);
    vec_close(&impact->hits);
}
