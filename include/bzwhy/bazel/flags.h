// One row for each of Bazel's flags, of every version. Its syntax is generated from Bazel's own
// list (flag_syntax.inc); its effect is ours (flag_effects.c). Which kinds of action a flag of
// one language reaches is in rules/.
#ifndef BZWHY_BAZEL_FLAGS_H
#define BZWHY_BAZEL_FLAGS_H

#include "bzwhy/base/str.h"

typedef enum {
    SYNTAX_VALUE = 1 << 0,   // without "=", the next word is its value
    SYNTAX_REPEATS = 1 << 1, // each copy counts; of other flags the last one wins
    SYNTAX_QUIET = 1 << 2,   // Bazel files it under output, monitoring or the use of resources
} FlagSyntax;

typedef enum {
    EFFECT_UNKNOWN, // it may change actions, and we do not know how
    EFFECT_NONE,
    EFFECT_CACHE,     // it names a cache
    EFFECT_ARGUMENT,  // its value becomes an argument
    EFFECT_COMMAND,   // it changes commands in some other way
    EFFECT_TEST_RUNS, // how often tests run, which shows only in its marks
    EFFECT_VARIABLE,
    EFFECT_PROPERTY,
    EFFECT_MODE, // it names the output directory
    EFFECT_TOOLCHAIN,
    EFFECT_PLATFORM,
    EFFECT_STAMP,
    EFFECT_ANY, // whatever BUILD files make of it: --define, Starlark flags
} FlagEffect;

typedef enum {
    FLAG_KEYED = 1 << 0,          // it takes NAME=VALUE, and the last one for each NAME wins
    FLAG_FOR_TOOLS = 1 << 1,      // a host_ form
    FLAG_SPARES_TOOLS = 1 << 2,   // only its host_ form reaches them
    FLAG_SOME_ACTIONS = 1 << 3,   // it reaches just the kinds of action that rules/ lists it for
    FLAG_FOR_TESTS = 1 << 4,      // it only says how to run them
    FLAG_MOVES_OUTPUTS = 1 << 5,  // to another folder of bazel-out
    FLAG_ENVIRONMENT = 1 << 6,    // what it comes to depends on the shell; see environment.h
    FLAG_CONDITIONAL = 1 << 7,    // a new value may leave the actions that it reaches as they are
    FLAG_FILTERED = 1 << 8,       // its value is "FILTER@ARGUMENTS"
    FLAG_TAKES_VARIABLE = 1 << 9, // its value is NAME or NAME=VALUE
    FLAG_BARE_FROM_10 = 1 << 10,  // from Bazel 10 on it is written like a boolean
    FLAG_RUNS_NOTHING =
        1 << 11, // it is in a cache's key, but not in the one that Bazel checks first
} FlagTraits;

typedef struct {
    const char *name;   // as the newest Bazel spells it; NULL for a flag that we do not know
    const char *family; // the same without "host_"
    FlagSyntax syntax;
    FlagEffect effect;
    FlagTraits traits;
    const char *marks;         // the arguments, variables and settings it shows as, or NULL
    const char *default_value; // if spelling that out is known to change nothing, or NULL
} Flag;

// By its name or an old one, without dashes. Never NULL.
const Flag *flag_find(Str name);

// The name for `-c`, or NULL.
const char *flag_expand_letter(char letter);

// Whether a new value can make actions run again.
static inline bool flag_can_matter(const Flag *flag) {
    return flag->effect != EFFECT_NONE && flag->effect != EFFECT_CACHE;
}

// Whether it moves the outputs of targets, and not only those of tools.
static inline bool flag_moves_targets(const Flag *flag) {
    return (flag->traits & (FLAG_MOVES_OUTPUTS | FLAG_FOR_TOOLS)) == FLAG_MOVES_OUTPUTS;
}

#endif
