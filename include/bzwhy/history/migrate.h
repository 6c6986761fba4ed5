// Brings a history of 0.1.0 up to date. That stored secrets in clear, except in options, where it
// left a number that cannot be turned into a seal.
#ifndef BZWHY_HISTORY_MIGRATE_H
#define BZWHY_HISTORY_MIGRATE_H

#include "bzwhy/history/history.h"

// Seals the entries and rewrites every file but the index, which the caller writes to commit it.
// It needs the lock, and can be stopped and run again.
bool migrate_history(History *history, Error *error);

// For a build that 0.1.0 left in the queue: gives its options the seals that its sealed Run has.
void migrate_options(History *history, const Run *run, Build *build);

#endif
