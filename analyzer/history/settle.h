// Turning a finished build into an entry, a snapshot and a new baseline.
#ifndef BZWHY_HISTORY_SETTLE_H
#define BZWHY_HISTORY_SETTLE_H

#include "queue.h"

// Takes the history's lock, reads its index and settles all that is queued. The lock stays held.
bool settle_queue(History *history, Error *error);

// Points the history's timeline at its present entries.
void settle_timeline(History *history);

#endif
