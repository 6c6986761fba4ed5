// Running Bazel as a child that is to the user as if it were this process.
#ifndef BZWHY_RECORD_SUPERVISE_H
#define BZWHY_RECORD_SUPERVISE_H

#include "drain.h"

// Like fork, but the parent passes signals on and revives the drain until the child has ended, and
// then has its `status`. `channel` leads to the recorder.
pid_t supervise_fork(int channel, Drain *drain, int *status);

// False after `millis`, or at the end.
bool channel_read(int channel, int millis, char *byte);

#endif
