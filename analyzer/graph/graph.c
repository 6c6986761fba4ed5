#include "bzwhy/graph/graph.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

enum { MOST_SYMLINK_HOPS = 64 };

uint64_t graph_key(Str path) {
    if (!str_skip(&path, "bazel-out/"))
        return 0;
    Str directory = str_cut(&path, '/');
    const char *transition = memmem(directory.data, directory.size, "-ST-", 4);
    if (!configuration_is_tool(directory))
        directory = str_from(directory,
                             transition ? (size_t)(transition - directory.data) : directory.size);
    return hash_pair(hash_bytes(directory.data, directory.size), hash_bytes(path.data, path.size));
}

static uint64_t key_of(const Graph *graph, const Run *run, Id path) {
    return graph->across_modes ? graph_key(run_str(run, path)) : path;
}

static void claim(Graph *graph, const Run *run, Id path) {
    uint64_t key = key_of(graph, run, path);
    if (key && !map_get(&graph->producers, key))
        *map_slot(&graph->producers, key) = (uint32_t)graph->nodes.count;
}

// A test's two spawns share an output, so only another Run's claim counts against one.
static void add_nodes(Graph *graph, const Run *run) {
    size_t earlier = graph->nodes.count;
    vec_each (spawn, &run->spawns) {
        if (!spawn->outputs.count)
            continue;
        uint32_t owner = map_get(&graph->producers, key_of(graph, run, spawn->outputs.items[0]));
        if (owner && owner <= earlier)
            continue;
        vec_push(&graph->nodes, (Node){run, spawn, spawn_audience(run, spawn)});
        if (spawn_is_test_report(run, spawn))
            continue;
        vec_each (output, &spawn->outputs)
            claim(graph, run, *output);
        vec_each (file, &spawn->produced)
            claim(graph, run, run->files.items[*file].path);
    }
}

static void add_link(Edges *edges, size_t from, size_t to) {
    vec_push(&edges->links, (Edge){(uint32_t)to, edges->first[from]});
    edges->first[from] = (uint32_t)edges->links.count;
}

static void add_edge(Graph *graph, size_t user, size_t input) {
    add_link(&graph->inputs, user, input);
    add_link(&graph->users, input, user);
}

static uint32_t find_producer(const Graph *graph, const Map *symlinks, const Run *run, Id path) {
    for (int hops = 0; path && hops < MOST_SYMLINK_HOPS; hops++) {
        uint64_t key = key_of(graph, run, path);
        uint32_t producer = key ? map_get(&graph->producers, key) : 0;
        if (producer || !key)
            return producer;
        path = map_get(symlinks, key);
    }
    return 0;
}

// Flat logs do not record these links, so only the contents tell where they lead.
static void follow_digests(const Graph *graph, const Run *run, uint32_t *producers) {
    Indexes producer_by_digest = {0};
    // Backwards, so that an original beats a copy of it.
    for (size_t i = graph->nodes.count; i-- > 0;)
        if (graph->nodes.items[i].run == run)
            vec_each (file, &graph->nodes.items[i].spawn->produced)
                *indexes_at(&producer_by_digest, run->files.items[*file].digest) = (uint32_t)i + 1;
    for (size_t i = 1; i < run->files.count; i++) {
        const File *file = &run->files.items[i];
        if (!producers[i] && file->digest && *indexes_at(&producer_by_digest, file->digest) &&
            str_contains_one_of(run_str(run, file->path), ".runfiles/ /_solib_"))
            producers[i] = producer_by_digest.items[file->digest];
    }
    vec_close(&producer_by_digest);
}

static void add_sets(Graph *graph, const Map *symlinks, const Run *run, size_t base) {
    uint32_t *producers = memory_alloc(run->files.count, sizeof *producers);
    for (size_t i = 1; i < run->files.count; i++)
        producers[i] = find_producer(graph, symlinks, run, run->files.items[i].path);
    follow_digests(graph, run, producers);
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files)
            if (producers[*file])
                add_edge(graph, base + i, producers[*file] - 1);
        vec_each (member, &set->sets)
            add_edge(graph, base + i, base + *member);
        vec_each (index, &set->trees) {
            const RunfilesTree *tree = &run->trees.items[*index];
            add_edge(graph, base + i, base + tree->files);
            add_edge(graph, base + i, base + tree->symlinks);
            add_edge(graph, base + i, base + tree->root_symlinks);
        }
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.items[i];
        if (node->run != run)
            continue;
        add_edge(graph, i, base + node->spawn->inputs);
        // Not every log shows that the spawn that writes test.xml follows the test.
        uint32_t owner =
            map_get(&graph->producers, key_of(graph, run, spawn_main_output(run, node->spawn)));
        if (owner && owner - 1 != i && spawn_is_test_report(run, node->spawn))
            add_edge(graph, i, owner - 1);
    }
    free(producers);
}

void graph_init(Graph *graph, const Run *const *runs, size_t count, bool across_modes) {
    *graph = (Graph){.across_modes = across_modes};
    Map symlinks = {0};
    for (size_t i = 0; i < count; i++) {
        add_nodes(graph, runs[i]);
        graph->vertex_count += runs[i]->sets.count;
        vec_each (symlink, &runs[i]->symlinks)
            if (symlink->target)
                *map_slot(&symlinks, key_of(graph, runs[i], symlink->path)) = symlink->target;
    }
    graph->vertex_count += graph->nodes.count;
    graph->inputs.first = memory_alloc(graph->vertex_count, sizeof(uint32_t));
    graph->users.first = memory_alloc(graph->vertex_count, sizeof(uint32_t));
    for (size_t i = 0, base = graph->nodes.count; i < count; base += runs[i++]->sets.count)
        add_sets(graph, &symlinks, runs[i], base);
    map_close(&symlinks);
}

void graph_close(Graph *graph) {
    vec_close(&graph->nodes);
    map_close(&graph->producers);
    free(graph->inputs.first);
    free(graph->users.first);
    vec_close(&graph->inputs.links);
    vec_close(&graph->users.links);
}

void graph_spread(const Graph *graph, const Edges *edges, const bool *marked, bool among_tools,
                  bool *reached) {
    Indexes pending = {0};
    for (uint32_t i = 0; i < graph->nodes.count; i++)
        if (marked[i])
            vec_push(&pending, i);
    while (pending.count) {
        uint32_t vertex = vec_pop(&pending);
        if (among_tools && vertex < graph->nodes.count &&
            graph->nodes.items[vertex].audience != AUDIENCE_TOOL)
            continue;
        for (uint32_t at = edges->first[vertex]; at;) {
            Edge link = edges->links.items[at - 1];
            if (!reached[link.to])
                vec_push(&pending, link.to);
            reached[link.to] = true;
            at = link.next;
        }
    }
    vec_close(&pending);
}
