// What the index keeps of a build's explanation, which outlives the spawns that it came from.
#ifndef BZWHY_HISTORY_SUMMARY_H
#define BZWHY_HISTORY_SUMMARY_H

#include "bzwhy/history/history.h"

// Explains the last of `runs`, and fills in its entry. It masks their secrets, so save them first.
// `options` are from history_inform.
void summary_add(History *history, HistoryEntry *entry, Runs *runs, const ExplainOptions *options);

#endif
