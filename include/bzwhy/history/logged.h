// Builds that only Bazel's own log has, as entries among the recorded ones. They are added in
// memory, each time that the history is looked at, and never stored: the log stays where it is.
#ifndef BZWHY_HISTORY_LOGGED_H
#define BZWHY_HISTORY_LOGGED_H

#include "bzwhy/history/history.h"

// Returns whether the output base has any build. Once it has, the index must not be written.
bool logged_add(History *history, const char *output_base, bool show_secrets);

// history_load and history_recall, for a history that may have such entries. A recorded build is
// explained from the log too, where one that the recorder missed last ran its actions.
bool logged_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs, Error *error);
bool logged_recall(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                   Error *error);

// The latest that ran anything, or lost time in another way. If none did, the latest of all. There
// must be an entry.
const HistoryEntry *logged_find_last_build(History *history);

// Gives the entries that are explained from the log their costs and causes.
void logged_summarise(History *history);

#endif
