// Which of an action's variables came from the shell.
//
// A log cannot say whether a value came from the shell or from a rule, and the shell's values must
// not be stored. So a build brings a mark, a hash, for each variable that its options let through,
// and history keeps the marks that turn out to match a value some action had.
#ifndef BZWHY_PREDICT_SHELL_H
#define BZWHY_PREDICT_SHELL_H

#include "bzwhy/model/build.h"

typedef VEC(uint64_t) ShellMarks;

// This process's value, without what Bazelisk put before PATH. NULL if it is unset.
const char *shell_get(const char *name);

uint64_t shell_mark(const char *name, Str value);

// The shell's value that a logged value came from, or NULL if it came from elsewhere. Launchers
// put folders of their own before PATH, so this may be only its end.
const char *shell_origin(const ShellMarks *marks, const char *name, const char *logged);

// The compiler that Bazel's own C++ toolchain would find, given these options and this shell.
const char *shell_find_compiler(const Build *build, Arena *arena);

#endif
