// One build by itself, for the commands that compare it with the team's.
#ifndef BZWHY_CLI_LONE_RUN_H
#define BZWHY_CLI_LONE_RUN_H

#include "bzwhy/base/error.h"
#include "bzwhy/model/run.h"

typedef struct {
    Pool pool;
    Runs runs;
    Run *run;
    // Those of a build that was recorded on this machine, else NULL. A file's options, or a
    // container's, must not choose a server or a credential helper.
    const Options *trusted_options;
    bool is_first; // the history had nothing to compare it with
} LoneRun;

// `operand` is a log, "@N", or NULL for the last recorded build that ran anything. Close it either
// way. It must not move in between.
bool lone_run_open(LoneRun *lone, const char *operand, Error *error);
void lone_run_close(LoneRun *lone);

#endif
