// Bazel keeps only each repository's latest marker. To say what a fetch changed, the history keeps
// what it last saw of them, in a file for each output base. Nobody waits for this: it is done as a
// build is taken into the index.
#ifndef BZWHY_HISTORY_REPOSITORIES_H
#define BZWHY_HISTORY_REPOSITORIES_H

#include "bzwhy/history/history.h"

typedef struct RepositoryWatch RepositoryWatch;

typedef enum {
    WATCH_ONLY,      // for commands that are read from the server's log again each time
    WATCH_AND_STORE, // the history must be locked, and have its key
} WatchMode;

RepositoryWatch *repositories_open(History *history, const char *output_base, const char *workspace,
                                   WatchMode mode);

// Fills `build->refetches`. Call it for each command of that output base, the oldest first, with
// its options and its client's whole environment, both sealed. `finished` is in milliseconds since
// 1970. Where no earlier marker was kept, what changed since the previous command is inferred.
void repositories_observe(RepositoryWatch *watch, Build *build, const Variables *client,
                          int64_t finished);

// The repositories that a command would fetch again for a variable, if it needs them. They are
// `inferred` where the previous command had the same value, and did not need them.
Refetches repositories_outdated(RepositoryWatch *watch, const Build *build, const Variables *client,
                                Arena *arena);

// A failure to store what was seen costs only the detail of the next answer.
void repositories_close(RepositoryWatch *watch);

#endif
