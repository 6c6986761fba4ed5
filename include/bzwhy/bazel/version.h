// Bazel's releases.
#ifndef BZWHY_BAZEL_VERSION_H
#define BZWHY_BAZEL_VERSION_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"

// "7.7.1" or "8.0.0rc1" as major * 100 + minor; 0 if it is NULL or no version.
int version_number(const char *label);

// "7.7.1" for Bazel's "7.7.1- (@non-git)". "8.0.0-pre.20240101.1" is itself. NULL if it is empty.
const char *version_of_label(Str label, Arena *arena);

// The third part of "7.7.1", or 0.
int version_patch(const char *label);

#endif
