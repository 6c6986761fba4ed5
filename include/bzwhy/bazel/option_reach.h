// Which actions a Bazel option can change.
#ifndef BZWHY_BAZEL_OPTION_REACH_H
#define BZWHY_BAZEL_OPTION_REACH_H

#include "bzwhy/model/facts.h"

typedef enum {
    REACH_UNKNOWN,   // --define, Starlark flags: the BUILD files decide
    REACH_NONE,      // --jobs, --color
    REACH_DIRECTORY, // moves the outputs to another folder of bazel-out
    REACH_ENV,
    REACH_COMPILE, // C, C++ and assembly
    REACH_COMPILE_C,
    REACH_COMPILE_CXX,
    REACH_COMPILE_MATCHING,
    REACH_LINK,
    REACH_COMPILE_AND_LINK,
    REACH_JAVAC,
    REACH_TEST,
} OptionReach;

// An option's host_ form has the same reach, among tools.
OptionReach option_reach(const char *name);

// Whether the builds had the same options, apart from those that reach nothing.
bool options_are_equivalent(const Facts *a, const Facts *b);

#endif
