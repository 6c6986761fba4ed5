// Matching a command's target patterns against recorded spawns.
#ifndef BZWHY_BAZEL_TARGET_PATTERN_H
#define BZWHY_BAZEL_TARGET_PATTERN_H

#include "bzwhy/model/run.h"

typedef struct {
    const char *text;
    const char *repository; // "" for the main one
    const char *package;
    const char *name; // NULL for all of the package
    bool recursive, negative;
} TargetPattern;

// `here` is the current directory's path from the workspace root.
TargetPattern target_pattern_parse(const char *text, const char *here, Arena *arena);

// Logs before Bazel 6 have no labels, so there it goes by where the outputs are.
bool target_pattern_matches(const TargetPattern *pattern, const Run *run, const Spawn *spawn);

#endif
