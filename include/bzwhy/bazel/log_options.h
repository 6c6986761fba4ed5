// What Bazel's options mean for its execution log. The recorder and the relay both ask here.
#ifndef BZWHY_BAZEL_LOG_OPTIONS_H
#define BZWHY_BAZEL_LOG_OPTIONS_H

#include "bzwhy/bazel/invocation.h"

// The name of the option that gives this version's best log, without dashes.
const char *invocation_log_flag(int version);
bool log_is_compact(int version);

// An argument that asks for that log at `path`, but yields to the same option in any argument or
// rc file, also one that we cannot see.
const char *log_default_argument(int version, const char *path, Arena *arena);

// The absolute path of the best execution log that the user asks for, or NULL.
const char *invocation_own_log(Invocation *invocation, const Surroundings *surroundings);

// Why a command that has no log of its own must not be given one, or NULL.
const char *log_objection(const Invocation *invocation, int version);

#define LOG_WOULD_BE_UPLOADED "Bazel would upload its log to the remote cache"
// Whether Bazel would send our log to a remote cache, as a file that a build event names.
bool log_would_be_uploaded(const Invocation *invocation, int version);

#endif
