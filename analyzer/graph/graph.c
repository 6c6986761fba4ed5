#include "bzwhy/graph/graph.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

enum { MOST_SYMLINK_HOPS = 64 };

static uint64_t hash_output(Str path, bool keeps_transition) {
    if (!str_skip(&path, "bazel-out/"))
        return 0;
    Str directory = str_cut(&path, '/');
    if (!configuration_is_tool(directory))
        directory = keeps_transition ? configuration_transition(directory) : str("");
    return hash_pair(hash_str(directory), hash_str(path));
}

uint64_t graph_key(Str path) {
    return hash_output(path, true);
}

uint64_t graph_plain_key(Str path) {
    return hash_output(path, false);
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

static GraphFile trace_file(const Graph *graph, const Map *symlinks, const Run *run,
                            const File *file) {
    GraphFile traced = {file, file->path, 0};
    for (int hops = 0; hops < MOST_SYMLINK_HOPS; hops++) {
        uint64_t key = key_of(graph, run, traced.origin);
        traced.producer = key ? map_get(&graph->producers, key) : 0;
        Id target = key && !traced.producer ? map_get(symlinks, key) : 0;
        if (!target)
            break;
        traced.origin = target;
    }
    return traced;
}

// Flat logs do not record links, so only the contents tell where they lead.
static void follow_digests(const Graph *graph, const Run *run, GraphFile *files) {
    Indexes original_by_digest = {0};
    for (uint32_t i = 1; i < run->files.count; i++)
        if (!path_is_output(run_str(run, files[i].file->path)))
            *indexes_at(&original_by_digest, files[i].file->digest) = i;
    // Backwards, so that an original beats a copy of it.
    for (size_t i = graph->nodes.count; i-- > 0;)
        if (graph->nodes.items[i].run == run)
            vec_each (file, &graph->nodes.items[i].spawn->produced)
                *indexes_at(&original_by_digest, files[*file].file->digest) = *file;
    for (GraphFile *link = files + 1; link < files + run->files.count; link++) {
        Str path = run_str(run, link->origin);
        if (link->producer || !link->file->digest || !path_is_output(path))
            continue;
        const GraphFile *original = &files[*indexes_at(&original_by_digest, link->file->digest)];
        if (original > files &&
            (!original->producer || str_contains_one_of(path, ".runfiles/ /_solib_")))
            *link = (GraphFile){link->file, original->origin, original->producer};
    }
    vec_close(&original_by_digest);
}

uint32_t graph_test_of_report(const Graph *graph, const Node *node) {
    const Run *run = node->run;
    if (node->audience != AUDIENCE_TEST || !spawn_is_test_report(run, node->spawn))
        return 0;
    return map_get(&graph->producers, key_of(graph, run, spawn_main_output(run, node->spawn)));
}

static void add_sets(Graph *graph, const Map *symlinks, const Run *run, size_t base) {
    vec_push(&graph->runs, (GraphRun){run, (uint32_t)base, (uint32_t)graph->files.count});
    vec_each (file, &run->files)
        vec_push(&graph->files, trace_file(graph, symlinks, run, file));
    GraphFile *files = graph->files.items + vec_last(&graph->runs)->first_file;
    follow_digests(graph, run, files);
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files)
            if (files[*file].producer)
                add_edge(graph, base + i, files[*file].producer - 1);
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
        uint32_t test = graph_test_of_report(graph, node);
        if (test)
            add_edge(graph, i, test - 1);
    }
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
    vec_close(&graph->runs);
    vec_close(&graph->files);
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
