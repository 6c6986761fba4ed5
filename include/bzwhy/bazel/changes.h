// Compares two Builds as Bazel would. Explaining and predicting both start here.
#ifndef BZWHY_BAZEL_CHANGES_H
#define BZWHY_BAZEL_CHANGES_H

#include "bzwhy/model/change.h"

// What both Builds know, and disagree on: the options, the variables that actions inherit, Bazel,
// the user and the places. The result points into the Builds.
BuildChanges changes_between(const Build *before, const Build *after, Arena *arena);

// The options alone. Those that cannot matter to an action are left out.
BuildChanges changes_of_options(const Build *before, const Build *after, Arena *arena);

// Whether no option that can matter differs, and both or neither know their options. The command
// `coverage` stands for options of its own.
bool changes_no_option(const Build *a, const Build *b);

// Whether no option differs that moves the outputs, and both or neither know their options.
bool changes_no_directory(const Build *a, const Build *b);

// Whether both are changes to one flag, and for a flag such as --define, to one NAME.
bool changes_same_setting(const BuildChange *a, const BuildChange *b);

#endif
