// Labels and target patterns.
#ifndef BZWHY_BAZEL_TARGET_PATTERN_H
#define BZWHY_BAZEL_TARGET_PATTERN_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/vec.h"
#include "bzwhy/bazel/paths.h"

typedef struct {
    Str repository; // empty for the main one
    Str package, name;
} Label;

typedef struct {
    const char *repository, *package;
    const char *name; // NULL for all of the package
    bool recursive, negative;
} TargetPattern;

Label label_parse(Str text);

static inline bool label_is_absolute(Str text) {
    return str_starts_one_of(text, "// @");
}

// Bazel 6 writes the main repository as "@", and later versions sometimes as "@@".
Str label_plain(Str text);

// Without the one or two @ that it may start with.
Str label_bare(Str text);

// Bzlmod's canonical names add to the name that users write: zlib+, zlib~1.3.
Str repository_apparent_name(Str repository);

// The path of `directory` from the root of the workspace that holds it.
const char *target_pattern_here(const char *directory, const char *workspace);

// A relative pattern starts from `here`.
TargetPattern target_pattern_parse(const char *text, const char *here, Arena *arena);

// These ignore whether it is negative.
bool target_pattern_matches(const TargetPattern *pattern, Label label);
bool target_pattern_covers(const TargetPattern *pattern, const TargetPattern *other);

// Whether building one list of patterns, each list with its own `here`, builds all of the other.
bool target_patterns_cover(const Strings *built, const char *built_here, const Strings *wanted,
                           const char *wanted_here);

#endif
