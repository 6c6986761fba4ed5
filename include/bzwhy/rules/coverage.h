// What collecting coverage looks like in a spawn, in any language.
#ifndef BZWHY_RULES_COVERAGE_H
#define BZWHY_RULES_COVERAGE_H

#include "bzwhy/model/run.h"

// By the command, or by an option.
bool coverage_is_asked_for(const Build *build);

// Whether Bazel itself instruments the compile, or collects coverage from the test.
bool coverage_is_collected(const Run *run, const Spawn *spawn);

// Whether a path, label or variable is named after coverage or one of its tools.
bool coverage_is_mentioned(Str name);
bool coverage_is_argument(Str argument);

#endif
