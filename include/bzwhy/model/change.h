// Something that differs between two builds: an option, a variable, a file, a tool, a place.
#ifndef BZWHY_MODEL_CHANGE_H
#define BZWHY_MODEL_CHANGE_H

#include "bzwhy/model/build.h"

typedef enum {
    // Seen in spawns.
    CHANGE_ARGUMENT, // the name is the flag without its value: "-march"
    CHANGE_PROGRAM,
    CHANGE_SCRIPT, // the changed words of one long argument
    CHANGE_ORDER,  // of arguments; `before` and `after` are where they part
    CHANGE_VARIABLE,
    CHANGE_PROPERTY,  // of the execution platform
    CHANGE_SETTING,   // how an action is run: "timeout", "cacheable"
    CHANGE_DIRECTORY, // under bazel-out
    CHANGE_FILE,      // an input; the values are digests
    CHANGE_OUTPUT,
    CHANGE_EXIT_CODE, // the name is the target
    CHANGE_TARGET,
    CHANGE_REPOSITORY, // "@zlib", or a package in one; the values are versions or canonical names
    // Seen in Builds.
    CHANGE_OPTION,       // the values are whole options: "--copt=-O2"
    CHANGE_OPTION_ORDER, // the same options add up in another order, and part at these two
    CHANGE_BAZEL,
    CHANGE_USER,
    CHANGE_WORKSPACE,
    CHANGE_OUTPUT_BASE,
    CHANGE_CONTAINER,
    CHANGE_IMAGE,
    CHANGE_TOOL, // a system file, which no action declares; the values only tell versions apart
} ChangeKind;

// Where a changed option was set.
typedef struct {
    const Option *before, *after;
    // The outermost --config that brought it and that the other build lacks, or else the option.
    const Option *root;
} Origin;

// `before` is NULL for something added, and `after` for something removed.
typedef struct {
    ChangeKind kind;
    const char *name; // may be empty
    const char *before, *after;
    bool repeated; // it came or went, and another copy of it stayed
    Origin origin;
} BuildChange;

// In an arena.
typedef VEC(BuildChange) BuildChanges;

// The newer value, or else the one that went.
static inline const char *change_value(const BuildChange *change) {
    return change->after ? change->after : change->before;
}

static inline const Option *change_option(const BuildChange *change) {
    return change->origin.after ? change->origin.after : change->origin.before;
}

// The first of that kind, or NULL.
static inline const BuildChange *changes_find(const BuildChanges *changes, ChangeKind kind) {
    vec_each (change, changes)
        if (change->kind == kind)
            return change;
    return NULL;
}

#endif
