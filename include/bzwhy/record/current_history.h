// The history that a user means, with every finished build in it.
#ifndef BZWHY_RECORD_CURRENT_HISTORY_H
#define BZWHY_RECORD_CURRENT_HISTORY_H

#include "bzwhy/history/history.h"

// Says that a build is on its way to ingest_build, so that history_open waits a while for it.
// Returns a descriptor to close when it has been added, or -1.
int history_announce(void);
void history_await_announced(void);

// Opens the history of the current directory, with the builds that only its output base has. For
// want of any, it opens the one last added to: inside a workspace, only that of a container. With
// none, it has no entries. It keeps others from changing it until history_release. Close it even if
// this fails.
bool history_open(History *history, bool show_secrets, Error *error);

// The builds of one output base, or a copy of one, and no recorded ones. Close it even if this
// fails.
bool history_open_base(History *history, const char *output_base, bool show_secrets, Error *error);

#endif
