// Makes a history fit to use, whatever wrote it and whatever became of its index.
#ifndef BZWHY_HISTORY_REPAIR_H
#define BZWHY_HISTORY_REPAIR_H

#include "bzwhy/history/history.h"

// As archive_lock. A damaged index is restored from its copy, or else rebuilt from the snapshots,
// and `history->repair` says so. The files of an earlier release are migrated.
bool repair_lock(History *history, Error *error);

#endif
