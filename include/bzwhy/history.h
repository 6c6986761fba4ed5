// The builds recorded on this machine, one history for each project, under
// $XDG_STATE_HOME/bzwhy/history. analyzer/history/archive.h describes the files.
#ifndef BZWHY_HISTORY_H
#define BZWHY_HISTORY_H

#include "bzwhy/error.h"
#include "bzwhy/facts.h"

// A build that something other than the wrapper saw. Its files are untrusted, and are only read.
typedef struct {
    // The workspace's real path on this machine, or, if it has none here, any stable name that
    // does not begin with "/". Builds of one project are each other's baseline.
    const char *project;
    const char *log;    // an execution log of any format; NULL if nothing ran, or for a gap
    const char *events; // a build event file, or NULL. Only its Facts are kept.
    const Facts *facts; // these win over what the files say
    const char *gap;    // why the build was not captured, or NULL
} HistoryBuild;

// Safe from any thread or process, and takes about as long as explaining the build. A log that
// cannot be read becomes a gap.
bool history_add(const HistoryBuild *build, Error *error);

#endif
