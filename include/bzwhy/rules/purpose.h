// What people give a flag or an option for, which decides whether it may become everybody's.
#ifndef BZWHY_RULES_PURPOSE_H
#define BZWHY_RULES_PURPOSE_H

#include "bzwhy/model/run.h"

// From the safest to put in an rc file to the least safe.
typedef enum {
    PURPOSE_TUNING,       // the same program, optimised: what a project sets once for all
    PURPOSE_ANY,          // it may change what the program does: -DX, --define
    PURPOSE_UNKNOWN,      // it may do more than we see, or hold for one build only
    PURPOSE_DEBUGGING,    // symbols, sanitizers, race detectors, coverage
    PURPOSE_TARGET,       // it says what to build for, or with which toolchain
    PURPOSE_THIS_MACHINE, // its meaning depends on the CPU that runs it: -march=native
} Purpose;

Purpose purpose_of_argument(Str argument);
Purpose purpose_of_option(const Option *option);

// Whether it has a path that differs between users or checkouts.
bool has_private_path(Str text);

// Whether the first copy of a compile's argument is among the toolchain's own, which come before
// anything from an option or a BUILD file.
bool argument_is_toolchains(const Run *run, const Spawn *spawn, Id argument);

#endif
