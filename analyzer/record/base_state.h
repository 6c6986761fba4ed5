// Which output base a recorded build uses, and whether its results were still there.
#ifndef BZWHY_RECORD_BASE_STATE_H
#define BZWHY_RECORD_BASE_STATE_H

#include "bzwhy/record/call.h"

// Before a build: sets the job's output base, its age, and whether it is kept or missing.
void base_state_observe(History *history, const Call *call, Job *job);

// After it: corrects these, as a launcher may pass startup options of its own.
void base_state_confirm(History *history, const Call *call, Job *job, int64_t started);

// Turns missing into cleaned where the history shows that `bazel clean` is why.
void base_state_tell_cleaned(const History *history, Job *job);

#endif
