// The output base of the current directory's workspace, found without starting Bazel.
#ifndef BZWHY_RECORD_LOCAL_BASE_H
#define BZWHY_RECORD_LOCAL_BASE_H

#include "bzwhy/history/history.h"

// The one whose server log was written last, or NULL if none has a log. A launcher may move it to
// where only the history, or the bazel-out link, can tell.
const char *local_base_find(const History *history, Arena *arena);

#endif
