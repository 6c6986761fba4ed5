// Why the latest build missed a store's cache, from the Actions and Commands that Bazel uploaded.
// It only reads the store, whether or not its server runs.
#ifndef BZWHY_CAUSE_MISSES_H
#define BZWHY_CAUSE_MISSES_H

#include "bzwhy/cause/explain.h"
#include "bzwhy/read/entries.h"

typedef struct {
    const char *directory;
    const char *prefix;   // NULL for the one that was last uploaded to
    int64_t since_millis; // since 1970; 0 for the start of the latest build
    int64_t until_micros; // later uploads are left out; 0 for none
    ExplainOptions explain;
} MissesOptions;

typedef struct {
    Explanation explanation;

    EntrySource source;
    Pool pool;
    Run runs[2];
} Misses;

// `misses` must not move until it is closed. On failure there is nothing to close.
bool misses_explain(Misses *misses, const MissesOptions *options, Error *error);
void misses_close(Misses *misses);

#endif
