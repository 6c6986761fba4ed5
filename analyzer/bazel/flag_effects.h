// What we know that Bazel's flags do.
#ifndef BZWHY_BAZEL_FLAG_EFFECTS_H
#define BZWHY_BAZEL_FLAG_EFFECTS_H

#include "bzwhy/bazel/flags.h"

// Fills in all but the name and syntax, which must be set.
void flag_fill_effect(Flag *flag);

// Whether the name alone shows that a flag, perhaps of a Bazel newer than ours, reaches no action.
bool flag_name_is_harmless(Str name);

#endif
