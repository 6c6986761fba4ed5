// Where Bazel keeps a workspace's results, and whether they are still there, found without a JVM.
#ifndef BZWHY_RECORD_OUTPUT_BASE_H
#define BZWHY_RECORD_OUTPUT_BASE_H

#include "bzwhy/record/call.h"

// Before a build: sets the job's output base, its state ("kept" or "missing") and its age.
void output_base_observe(History *history, const Call *call, Job *job);

// After it: corrects these, as a launcher may pass startup options of its own.
void output_base_confirm(History *history, const Call *call, Job *job, int64_t started);

// Turns "missing" into "cleaned" where the history shows that `bazel clean` is why.
void output_base_settle(const History *history, Job *job);

// The execution root, or NULL if nothing was built there.
const char *output_base_execroot(const char *base, Arena *arena);

#endif
