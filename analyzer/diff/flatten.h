// Compares the inputs of spawns whose sets changed shape, as all do above a new header or
// dependency. Neighbouring spawns share most inputs, so 64 are flattened in one walk, with one bit
// for each.
#ifndef BZWHY_DIFF_FLATTEN_H
#define BZWHY_DIFF_FLATTEN_H

#include "delta.h"

typedef struct Flattener Flattener;

Flattener *flattener_new(DeltaBuilder *builder);

// Sets the delta of the spawn's comparison, by the time of flattener_finish. Add in ascending
// order.
void flattener_add(Flattener *flattener, uint32_t spawn, bool has_runfiles);

// Also frees it.
void flattener_finish(Flattener *flattener);

#endif
