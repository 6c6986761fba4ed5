// The system compiler, which is no input of any action, so that Bazel never notices its change.
#ifndef BZWHY_RECORD_COMPILER_H
#define BZWHY_RECORD_COMPILER_H

#include "bzwhy/record/queue.h"

// The one that Bazel's own C++ toolchain would find, given these options and this environment.
const char *compiler_expected(const Facts *facts, Arena *arena);

// Fills in the job's compilers, as its build begins.
void compiler_observe(History *history, Job *job);

// Sets the compiler's Facts from the spawns, or if none ran it, from the builds before.
void compiler_settle(History *history, const Job *job, Run *run);

#endif
