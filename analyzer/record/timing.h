// Where a recorded build's wall time went, from what Bazel leaves unasked. No option is added for
// it, and nothing is parsed while the user waits.
#ifndef BZWHY_RECORD_TIMING_H
#define BZWHY_RECORD_TIMING_H

#include "bzwhy/record/queue.h"

// Copies the build's profile into the queue, before the next command overwrites it. `bazel run`
// closes its log first, so with `is_early` this waits for Bazel to finish.
void timing_keep_profile(History *history, const Job *job, bool is_early);

// Gives the Run's Build its wall time, phases, server and dropped analysis.
void timing_record(History *history, const Job *job, Run *run);

#endif
