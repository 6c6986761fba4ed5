// What our own cache did with the results that a build could not get from it. The cache forgets
// in time, so it is asked as the build is recorded.
#ifndef BZWHY_RECORD_EVICTIONS_H
#define BZWHY_RECORD_EVICTIONS_H

#include "bzwhy/model/run.h"

// If the build used our store, sets its `own_cache`, and marks the spawns whose results that had
// evicted or refused. Beforehand, `own_cache` may hold a prefix that no option shows.
void evictions_mark(Run *run);

#endif
