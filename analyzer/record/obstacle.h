// What makes Bazel fail when it is given our log: finding that out after a command, and keeping it
// in mind for the next ones. It is kept beside the launcher's version, so it goes with a change of
// launcher or of Bazel.
#ifndef BZWHY_RECORD_OBSTACLE_H
#define BZWHY_RECORD_OBSTACLE_H

#include "recorder.h"

// Whether the command that just ended failed because of our log. If so it started no program.
bool obstacle_find(Recorder *recorder, int exit_code, LogFailure *failure);

// Returns for how long it will be avoided, as a clause for the user.
const char *obstacle_remember(Call *call, const LogFailure *failure);

// The reason why this command must go without our log, or NULL.
const char *obstacle_recall(Call *call);

#endif
