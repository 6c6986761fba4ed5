// Turns finished builds into entries, snapshots and a new baseline.
#ifndef BZWHY_RECORD_INGEST_H
#define BZWHY_RECORD_INGEST_H

#include "bzwhy/record/queue.h"

// Takes the history's lock, reads its index and takes in all that is queued. The lock stays held.
bool ingest_queue(History *history, Error *error);

// Does that for each history that still holds secrets in clear, and may never be used again. The
// caller must hold no history's lock.
void ingest_outdated_histories(void);

// A build that something other than the wrapper saw. Its files are untrusted, and are only read.
typedef struct {
    // The workspace's real path on this machine, or, if it has none here, any stable name that
    // does not begin with "/". Builds of one project are each other's baseline.
    const char *project;
    const char *log;     // an execution log of any format; NULL if nothing ran, or for a gap
    const char *events;  // a build event file, or NULL. Only what fits a Build is kept.
    const Build *build;  // this wins over what the files say
    const char *gap;     // why the build was not captured, or NULL
    int64_t wall_millis; // 0 if unknown
} ObservedBuild;

// Safe from any thread or process, and takes about as long as explaining the build. A log that
// cannot be read becomes a gap.
bool ingest_build(const ObservedBuild *observed, Error *error);

#endif
