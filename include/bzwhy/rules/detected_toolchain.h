// The C toolchain that Bazel finds by itself, which follows the shell that starts it.
#ifndef BZWHY_RULES_DETECTED_TOOLCHAIN_H
#define BZWHY_RULES_DETECTED_TOOLCHAIN_H

#include "bzwhy/model/change.h"

// A variable as repository rules get it, or NULL.
const char *detected_toolchain_variable(const Build *build, const char *name);

// First the compiler, if it differs, and then the variables that hold its flags. Nothing unless
// both Builds name their compiler.
BuildChanges detected_toolchain_changes(const Build *before, const Build *after, Arena *arena);

#endif
