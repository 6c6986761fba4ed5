// The recorded actions as one graph, to find those that a command needs and those that a changed
// output reaches. Input sets are vertices too, so it has as many edges as the logs have, rather
// than one for each input of each action.
#ifndef BZWHY_GRAPH_GRAPH_H
#define BZWHY_GRAPH_GRAPH_H

#include "bzwhy/base/map.h"
#include "bzwhy/history/history.h"
#include "bzwhy/record/client_env.h"

typedef struct {
    const Run *layer;
    const Spawn *spawn;
    Scope scope;
} Node;

typedef struct {
    uint32_t to, next;
} Edge;

typedef struct {
    uint32_t *first; // for each vertex, an index into `links` plus one
    VEC(Edge) links;
} Edges;

// The nodes are the first vertices.
typedef struct {
    VEC(Node) nodes;
    Map producers; // from graph_key to a node plus one
    size_t vertex_count;
    Edges inputs, users;
} Graph;

// Equal for one output under different compilation modes.
uint64_t graph_key(Str path);

// An action that several layers have is taken from the first of them.
void graph_init(Graph *graph, const Run *const *layers, size_t count);
void graph_close(Graph *graph);

// Marks every vertex that can be reached from a marked one by at least one edge. With
// `among_tools`, a path starts at a tool's node and ends at the first that is none.
void graph_spread(const Graph *graph, const Edges *edges, const bool *marked, bool among_tools,
                  bool *reached);

#endif
