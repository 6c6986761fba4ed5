// What Bazel's options mean for its execution log. The recorder and the relay both ask here.
#ifndef BZWHY_BAZEL_LOG_OPTIONS_H
#define BZWHY_BAZEL_LOG_OPTIONS_H

#include "bzwhy/bazel/invocation.h"

// The name of the option that gives this version's best log, without dashes.
const char *invocation_log_flag(int version);

// The absolute path of the best execution log that the user asks for, or NULL.
const char *invocation_own_log(Invocation *invocation, const Surroundings *surroundings);

#endif
