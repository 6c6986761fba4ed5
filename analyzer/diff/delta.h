// Adds input changes and deltas to a Diff.
#ifndef BZWHY_DIFF_DELTA_H
#define BZWHY_DIFF_DELTA_H

#include "bzwhy/base/map.h"
#include "bzwhy/diff/diff.h"

typedef struct {
    Diff *diff;
    Map change_by_hash;      // + 1
    Indexes changes, deltas; // the members of the next delta
} DeltaBuilder;

// The index of a change that the spawn `consumer` sees, stored if it is new. `before` or `after` is
// NULL for an input that came or went.
uint32_t delta_change(DeltaBuilder *builder, uint32_t consumer, const File *before,
                      const File *after, Id place);

// The index of the delta with the members pushed so far, which it clears.
uint32_t delta_take(DeltaBuilder *builder);
void delta_close(DeltaBuilder *builder);

#endif
