// The contents of param files. A log has only their digests, and Bazel overwrites them.
// They are kept with their secrets sealed, under the digests of the originals.
#ifndef BZWHY_HISTORY_PARAMS_H
#define BZWHY_HISTORY_PARAMS_H

#include "bzwhy/history/archive.h"

// Copies the run's param files that are not kept yet. Returns the bytes that took.
uint64_t params_keep(History *history, const Run *run, Secrets *secrets);

Contents params_contents(History *history);

// Removes those last used before `oldest`, unless their digest is in `live`.
void params_sweep(History *history, int64_t oldest, const Pool *live);

// 0.1.0 kept them as they were. The first seals those of one Run, and the second removes the rest.
void params_migrate(History *history, const Run *run, Secrets *secrets);
void params_drop_unmigrated(History *history);

#endif
