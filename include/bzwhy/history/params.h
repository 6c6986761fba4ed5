// The contents of param files. A log has only their digests, and Bazel overwrites them.
#ifndef BZWHY_HISTORY_PARAMS_H
#define BZWHY_HISTORY_PARAMS_H

#include "bzwhy/history/archive.h"

// Copies the run's param files that are not kept yet. Returns the bytes that took.
uint64_t params_keep(History *history, const Run *run);

Contents params_contents(History *history);

// Removes those last used before `oldest`, unless their digest is in `live`.
void params_sweep(History *history, int64_t oldest, const Pool *live);

#endif
