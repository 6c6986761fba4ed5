// Bazel's releases.
#ifndef BZWHY_BAZEL_VERSION_H
#define BZWHY_BAZEL_VERSION_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"

// "7.7.1" or "8.0.0rc1" as major * 100 + minor; 0 if it is NULL or no version.
int version_number(const char *label);

// The third part of "7.7.1", or 0.
int version_patch(const char *label);

#endif
