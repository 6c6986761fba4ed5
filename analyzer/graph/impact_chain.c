// The way by which a change spreads furthest. All that it reaches is made a tree, in which each
// vertex hangs from the first to reach it, and the chain follows the costliest branches.
#include "bzwhy/base/memory.h"
#include "bzwhy/graph/impact.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "impact_kinds.h"

typedef struct {
    uint32_t rank;
    uint32_t parent, costliest; // branches; the root is 0
    Cost beyond;
} Branch;

typedef VEC(Branch) Branches;

// Groups are left out, since the sets follow the targets' deps, which is where one could cut.
static void grow(const Impact *impact, bool *closed, Branches *tree) {
    for (uint32_t i = 1; i < tree->count; i++) {
        uint32_t rank = tree->items[i].rank;
        for (uint32_t at = impact->first_user[rank]; at < impact->first_user[rank + 1]; at++) {
            uint32_t user = impact->users[at];
            if (!closed[user] && impact->kinds[user] != VERTEX_GROUP)
                vec_push(tree, (Branch){.rank = user, .parent = i});
            closed[user] = true;
        }
    }
}

static void weigh(const Impact *impact, const int64_t *millis, Branches *tree) {
    for (uint32_t i = (uint32_t)tree->count; i-- > 1;) {
        Branch *branch = &tree->items[i], *parent = &tree->items[branch->parent];
        uint32_t vertex = impact->vertex_by_rank[branch->rank];
        if (vertex < impact->graph->nodes.count && millis[vertex] >= 0)
            cost_include(&branch->beyond, (Cost){1, millis[vertex]});
        cost_include(&parent->beyond, branch->beyond);
        if (branch->beyond.spawns &&
            (!parent->costliest ||
             cost_compare(branch->beyond, tree->items[parent->costliest].beyond) <= 0))
            parent->costliest = i;
    }
}

// What a set holds itself, apart from its members. Both are empty for any other vertex.
typedef struct {
    Str source; // the last, as Bazel puts those of small deps before a target's own
    Str maker;  // the target that made them all, if there is one and the change reaches it
} OwnFiles;

static OwnFiles find_own_files(const Graph *graph, const bool *reached, uint32_t vertex) {
    OwnFiles own = {str(""), str("")};
    bool is_mixed = false;
    vec_each (part, &graph->runs) {
        const Run *run = part->run;
        if (vertex < part->first_set || vertex - part->first_set >= run->sets.count)
            continue;
        vec_each (index, &run->sets.items[vertex - part->first_set].files) {
            const GraphFile *file = &graph->files.items[part->first_file + *index];
            bool is_reached = file->producer && reached[file->producer - 1];
            const Node *node = is_reached ? &graph->nodes.items[file->producer - 1] : NULL;
            Str path = run_str(run, file->origin);
            Str maker = node ? spawn_owner(node->run, node->spawn) : str("");
            is_mixed |= !node || (own.maker.size && !str_equal(own.maker, maker));
            own.maker = is_mixed ? str("") : maker;
            own.source = !path_is_output(path) && c_file_is_code(path) ? path : own.source;
        }
    }
    return own;
}

static bool is_in_package(Str path, Label label) {
    Str folder = path_directory(path), start = {path.data, label.package.size};
    return str_equal(folder, label.package) ||
           (start.size < folder.size && folder.data[start.size] == '/' &&
            str_equal(start, label.package));
}

// A library's headers are a set, which has no label. It is that of a nearby action of their
// package; a library of nothing but headers goes by one of them.
static Str name_vertex(const Impact *impact, const bool *reached, uint32_t rank) {
    enum { MOST_TRIES = 256 };
    const Graph *graph = impact->graph;
    OwnFiles own = find_own_files(graph, reached, impact->vertex_by_rank[rank]);
    if (own.maker.size)
        return own.maker;
    Str source = own.source;
    uint32_t queue[MOST_TRIES] = {rank};
    for (size_t head = 0, tail = 1; head < tail; head++) {
        uint32_t vertex = impact->vertex_by_rank[rank = queue[head]];
        if (vertex < graph->nodes.count) {
            const Node *node = &graph->nodes.items[vertex];
            if (!head || is_in_package(source, spawn_label(node->run, node->spawn)))
                return spawn_owner(node->run, node->spawn);
            continue;
        }
        for (uint32_t at = impact->first_user[rank];
             source.size && at < impact->first_user[rank + 1] && tail < MOST_TRIES; at++)
            queue[tail++] = impact->users[at];
    }
    return source;
}

static bool has_step(const ImpactSteps *chain, Str name) {
    vec_each (step, chain)
        if (str_equal(step->name, name))
            return true;
    return false;
}

void impact_find_chain(Impact *impact, List files, const int64_t *millis, ImpactSteps *chain) {
    const Graph *graph = impact->graph;
    Branches tree = {0};
    vec_push(&tree, (Branch){0});
    vec_each (file, &files) {
        impact_change_file(impact, *file, 1);
        vec_push(&tree, (Branch){.rank = impact->rank_by_vertex[graph->vertex_count + *file]});
    }
    impact_spread(impact, NULL);
    bool *reached = memory_alloc(graph->nodes.count, sizeof *reached);
    bool *closed = memory_alloc(impact->count, sizeof *closed);
    vec_each (hit, &impact->hits)
        reached[hit->node] = true;
    for (size_t i = 0; i < graph->nodes.count; i++)
        closed[impact->rank_by_vertex[i]] = !reached[i];
    grow(impact, closed, &tree);
    weigh(impact, millis, &tree);
    Str start = run_str(graph->runs.items->run, graph->files.items[*files.items].origin);
    for (uint32_t at = tree.items->costliest; at; at = tree.items[at].costliest) {
        Str name = name_vertex(impact, reached, tree.items[at].rank);
        if (name.size && !has_step(chain, name) && !str_equal(name, start))
            vec_push(chain, (ImpactStep){name, tree.items[at].beyond});
    }
    free(reached);
    free(closed);
    vec_close(&tree);
}
