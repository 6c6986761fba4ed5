// Flattens sets into the files that a spawn sees, runfiles trees included. Doing so for every
// spawn of a large build takes seconds, so the engine does it only where the sets cannot be
// compared as graphs.
#ifndef BZWHY_GRAPH_INPUTS_H
#define BZWHY_GRAPH_INPUTS_H

#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

// The file appears at `tree`/`place`, or at `place` if `tree` is 0. Keeping the two apart lets
// thousands of trees share the strings of their places.
typedef struct {
    Id tree, place;
    uint32_t file;
    uint64_t owners; // a bit for each of the flattened sets that holds it
} Input;

enum { INPUTS_MOST_SETS = 64 };

// Start with only `run` set. The other fields are kept between calls, for speed.
typedef struct {
    const Run *run;
    VEC(Input) list;
    uint32_t walk, layout; // stamps for the tables below
    Indexes seen_sets, seen_files, seen_trees, seen_places;
    Indexes index_by_file, index_by_tree, index_by_place;
    uint64_t *owners_by_set;
    Indexes tree_by_file, place_by_file, runfiles_place_by_file;
    Indexes stack, order;
    VEC(struct OwnedTree) trees;
    Text path;
} Inputs;

// Fills `list`, in no particular order, with what up to INPUTS_MOST_SETS sets hold. What they share
// is visited once. It interns places in the Run's pool.
void inputs_expand(Inputs *inputs, const uint32_t *sets, size_t count);
void inputs_close(Inputs *inputs);

// The whole path. Valid until the next call.
Str inputs_path(Inputs *inputs, Input input);

#endif
