// The history that a user means, with every finished build in it.
#ifndef BZWHY_RECORD_CURRENT_HISTORY_H
#define BZWHY_RECORD_CURRENT_HISTORY_H

#include "bzwhy/history/history.h"

// Says that a build is on its way to ingest_build, so that history_open waits a while for it.
// Returns a descriptor to close when it has been added, or -1.
int history_announce(void);

// Opens the history of the current directory, or else the one last added to: inside a workspace,
// only that of a container. With none, it has no entries. It keeps others from changing it until
// history_release. Close it even if this fails.
bool history_open(History *history, Error *error);

#endif
