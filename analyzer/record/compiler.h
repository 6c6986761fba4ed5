// The system compiler, which is no input of any action, so that Bazel never notices its change.
#ifndef BZWHY_RECORD_COMPILER_H
#define BZWHY_RECORD_COMPILER_H

#include "bzwhy/record/queue.h"

// Fills in the job's compilers, as its build begins.
void compiler_observe(History *history, Job *job);

// Sets the Build's compiler from the spawns, or if none ran it, from the builds before.
void compiler_record(History *history, const Job *job, Run *run);

#endif
