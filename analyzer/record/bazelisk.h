// Which of a workspace's wrappers Bazelisk runs.
#ifndef BZWHY_RECORD_BAZELISK_H
#define BZWHY_RECORD_BAZELISK_H

#include "bzwhy/base/arena.h"

// From the environment, or else the workspace's .bazeliskrc, or else the user's. NULL if unset.
const char *bazelisk_setting(const char *name, const char *workspace, Arena *arena);

// The first that is a program is run: bazel.OS-CPU, bazel.CPU, bazel.
enum { BAZELISK_WRAPPERS = 3 };
void bazelisk_wrappers(const char *workspace, const char *paths[static BAZELISK_WRAPPERS],
                       Arena *arena);

#endif
