// Turning a finished build into an entry, a snapshot and a new baseline.
#ifndef BZWHY_RECORD_INGEST_H
#define BZWHY_RECORD_INGEST_H

#include "bzwhy/record/queue.h"

// Takes the history's lock, reads its index and settles all that is queued. The lock stays held.
bool settle_queue(History *history, Error *error);

// Points the history's timeline at its present entries.
void settle_timeline(History *history);

#endif
