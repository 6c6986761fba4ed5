// From Bazel 9 on, the PROJECT.scl nearest to a target adds flags to its builds. The file is
// Starlark; only what it spells out as literals is read.
#ifndef BZWHY_BAZEL_PROJECT_FILE_H
#define BZWHY_BAZEL_PROJECT_FILE_H

#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/model/build.h"

// No words where there is no such file, or it has no flags for these targets.
RcLine project_file_flags(const Surroundings *surroundings, const Options *options,
                          const Strings *targets, Arena *arena);

#endif
