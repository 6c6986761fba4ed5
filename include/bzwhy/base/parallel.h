// A loop whose turns are shared among the cores.
#ifndef BZWHY_BASE_PARALLEL_H
#define BZWHY_BASE_PARALLEL_H

#include <stddef.h>

enum { PARALLEL_MOST_WORKERS = 4 };

// `worker` is below PARALLEL_MOST_WORKERS, and no two turns with the same one overlap.
typedef void ParallelTurn(void *context, size_t worker, size_t index);

// Calls `turn` for each index below `count`, and returns when all have.
void parallel_for(size_t count, ParallelTurn *turn, void *context);

#endif
