// The actions of one or more Runs as one graph: who produces what, and who uses it. Input sets are
// vertices too, so it has as many edges as the logs have, rather than one for each input of each
// action.
#ifndef BZWHY_GRAPH_GRAPH_H
#define BZWHY_GRAPH_GRAPH_H

#include "bzwhy/base/map.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/model/run.h"

typedef struct {
    const Run *run;
    const Spawn *spawn;
    Audience audience;
} Node;

typedef struct {
    uint32_t to, next;
} Edge;

typedef struct {
    uint32_t *first; // for each vertex, an index into `links` plus one
    VEC(Edge) links;
} Edges;

// One version of a file, as one of the Runs lists it.
typedef struct {
    const File *file;
    Id origin;         // the path that its links lead to, or its own
    uint32_t producer; // a node plus one, or 0
} GraphFile;

// Where one Run's sets begin among the vertices, and its files among the files.
typedef struct {
    const Run *run;
    uint32_t first_set, first_file;
} GraphRun;

// The nodes are the first vertices. A spawn without outputs is none.
typedef struct {
    VEC(Node) nodes;
    VEC(GraphRun) runs;
    VEC(GraphFile) files;
    Map producers; // from an output's key to a node plus one
    bool across_modes;
    size_t vertex_count;
    Edges inputs, users;
} Graph;

// Equal for one output under different compilation modes.
uint64_t graph_key(Str path);
// That of the same output where no transition moved it.
uint64_t graph_plain_key(Str path);

// The Runs share a pool. Where there are several, an action that more than one has, in whatever
// mode, is taken from the first.
void graph_init(Graph *graph, const Run *const *runs, size_t count, bool across_modes);
void graph_close(Graph *graph);

// Not every log shows that the spawn that writes test.xml follows the test. For such a spawn, this
// is the test's node plus one; else 0.
uint32_t graph_test_of_report(const Graph *graph, const Node *node);

// Marks every vertex that can be reached from a marked one by at least one edge. With
// `among_tools`, a path starts at a tool's node and ends at the first that is none.
void graph_spread(const Graph *graph, const Edges *edges, const bool *marked, bool among_tools,
                  bool *reached);

// Appends the nodes of the slowest chain, first to last, and returns its time. `millis` has one
// for each node; a node with a negative time is passed through.
int64_t graph_longest_chain(const Graph *graph, const int64_t *millis, Indexes *chain);

#endif
