// Bazel warns of a failing cache only on the console, of which it leaves a copy in the output base.
#ifndef BZWHY_RECORD_CACHE_FAILURE_H
#define BZWHY_RECORD_CACHE_FAILURE_H

#include "bzwhy/history/history.h"

// Call it as the build ends, before the next command replaces that copy.
void cache_failure_record(History *history, Build *build);

#endif
