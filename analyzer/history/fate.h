// What our own cache did with the results that a build could not get from it. The cache forgets
// in time, so it is asked as the build is recorded.
#ifndef BZWHY_HISTORY_FATE_H
#define BZWHY_HISTORY_FATE_H

#include "bzwhy/run.h"

// If the build used the default store, sets FACT_OWN_CACHE and marks the spawns it had evicted.
void fate_settle(Run *run);

#endif
