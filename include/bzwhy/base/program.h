// Programs that actions run without declaring them, so that Bazel never notices their change.
#ifndef BZWHY_BASE_PROGRAM_H
#define BZWHY_BASE_PROGRAM_H

#include "bzwhy/base/arena.h"

// "REAL PATH (HASH)", which differs once the file is replaced. NULL if it cannot be read.
const char *program_identity(const char *path, Arena *arena);

#endif
