// The working state that the parts of the diff share.
#ifndef BZWHY_DIFF_TABLES_H
#define BZWHY_DIFF_TABLES_H

#include "bzwhy/base/map.h"
#include "bzwhy/base/text.h"
#include "bzwhy/diff/diff.h"

typedef struct DiffTables {
    Indexes neutral_by_id;
    Map neutral_by_hash;
    Text text;
    Indexes balance_by_neutral; // zero between calls of diff_words
    Map difference_by_hash;     // index + 1
    Indexes producer_by_path;   // spawn + 1
    Indexes roles_by_path;      // PATH_ bits
    struct Sets *sets;
    Arena delta_arena; // apart, since the other core fills it
    bool any_moved;    // some spawn is in another configuration than its baseline
} DiffTables;

enum {
    PATH_IN_EARLIER = 1 << 0,
    PATH_IN_AFTER = 1 << 1,
    PATH_SAME_OUTPUT = 1 << 2, // a spawn wrote it with the digest that its baseline did
};

uint32_t neutral_compute(Diff *diff, Id id);

// A small number that is equal for texts that differ only in configuration directories, as long
// as those of tools stay those of tools.
static inline uint32_t neutral_of(Diff *diff, Id id) {
    uint32_t neutral = *indexes_at(&diff->tables->neutral_by_id, id);
    return neutral ? neutral : neutral_compute(diff, id);
}

static inline uint32_t *diff_roles(Diff *diff, Id path) {
    return indexes_at(&diff->tables->roles_by_path, path);
}

// Returns the index of the difference, storing it if it is new.
uint32_t diff_intern(Diff *diff, Difference difference);

// The steps of a Diff, in order. Each fills its part of the comparisons.
void pair_spawns(Diff *diff);
struct Sets *compare_inputs_start(Diff *diff); // on another core
void compare_commands(Diff *diff);
void compare_outputs(Diff *diff);
void compare_inputs_finish(struct Sets *sets);
void find_origins(Diff *diff);

// To another configuration.
bool diff_has_moved(const Diff *diff, const Spawn *before, const Spawn *after);
// Whether the inputs are worth comparing: equal keys, or another hash function, decide it.
bool diff_needs_detail(const Diff *diff, size_t spawn);
bool diff_same_hash_function(const Run *before, const Run *after);

// Appends the differences between two argument lists to `found`.
typedef struct Arguments Arguments;
Arguments *arguments_new(Diff *diff);
void arguments_free(Arguments *arguments);
void arguments_compare(Arguments *arguments, const Spawn *before, const Spawn *after,
                       Indexes *found);

#endif
