// From a user's operands to Runs. What an operand is comes from its content, never its name.
#ifndef BZWHY_READ_H
#define BZWHY_READ_H

#include "bzwhy/run.h"
#include "bzwhy/stream.h"

// Reads one operand into `run`, fresh from run_init. `progress` may be NULL.
bool read_run(const char *path, Run *run, Progress *progress, Error *error);

// Reads several at once into `runs`, which it initialises, all on `pool`. The caller closes them,
// whether or not it succeeds.
bool read_runs(const char *const *paths, size_t count, Pool *pool, Run *runs, Progress *progress,
               Error *error);

#endif
