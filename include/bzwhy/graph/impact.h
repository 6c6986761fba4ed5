// What a change to a file reaches. This is the action graph again, with each version of each file
// as a vertex, and with compiles tied to the headers that they really read.
//
// Up to 64 changes spread at once, as the bits of a word, and a spread visits only what it reaches.
// So every one of 50,000 files can be priced in well under a second.
#ifndef BZWHY_GRAPH_IMPACT_H
#define BZWHY_GRAPH_IMPACT_H

#include "bzwhy/graph/graph.h"
#include "bzwhy/read/includes.h"

// A change reaches a compile if it is both among its inputs, and among the files that it read.
typedef struct {
    uint64_t declared, read;
} Flow;

typedef struct {
    uint32_t node;
    uint64_t bits; // the changes that reach it
    uint64_t sure; // those of which that is known; a compile's headers may not be
} Hit;

// The vertices are the Graph's, then its files, then groups of headers. They are kept by rank, in
// an order in which each comes before its users.
typedef struct {
    const Graph *graph;
    uint32_t count;
    uint32_t unknown_compiles; // that were wanted, and whose headers are not known
    uint32_t *rank_by_vertex, *vertex_by_rank;
    uint32_t *first_user, *users; // by rank, as are the rest
    uint8_t *kinds;
    Flow *flows;
    uint64_t *pending; // a bit for each
    const bool *same;  // NULL, or for each of the Graph's files, whether changes stop at it
    VEC(Hit) hits;     // of the last spread, upstream first
} Impact;

// `includes` may be NULL. Those of a node that is not `wanted` are not looked up.
void impact_init(Impact *impact, const Graph *graph, Includes *includes, const bool *wanted);
void impact_close(Impact *impact);

// These begin changes for the next spread: at one of the Graph's files, or at a node, which runs.
void impact_change_file(Impact *impact, uint32_t file, uint64_t bits);
void impact_run_node(Impact *impact, uint32_t node, uint64_t bits);

// Fills `hits`. `passes` has, for each node, the changes that go on through its outputs; NULL lets
// all through.
void impact_spread(Impact *impact, const uint64_t *passes);

// Adds the cost of each hit to that of each of its 64 bits. A negative time leaves a node out.
void impact_add_costs(const Impact *impact, const int64_t *millis, Cost costs[static 64]);

// One step of the way by which a change spreads furthest.
typedef struct {
    Str name;    // of a target
    Cost beyond; // what it reaches by way of this step, at the least
} ImpactStep;

typedef VEC(ImpactStep) ImpactSteps;

// Appends the costliest way from the versions of a file, each step to another target.
void impact_find_chain(Impact *impact, List files, const int64_t *millis, ImpactSteps *chain);

#endif
