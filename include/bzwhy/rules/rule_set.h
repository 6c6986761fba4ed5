// What each language's actions and files look like. A language is one file of tables in
// analyzer/rules/languages/, which defines NAME_rules; the build lists them. An unknown mnemonic
// gets the generic type, which suggests no language's flag.
//
// Every list is a string of words separated by spaces, or NULL.
#ifndef BZWHY_RULES_RULE_SET_H
#define BZWHY_RULES_RULE_SET_H

#include "bzwhy/base/str.h"

typedef enum { ROLE_OTHER, ROLE_COMPILE, ROLE_LINK, ROLE_ARCHIVE, ROLE_TEST } ActionRole;

typedef enum {
    ACTION_RUNS_TOOLCHAIN = 1 << 0, // its program is the toolchain's, not the user's choice
    ACTION_C_FAMILY = 1 << 1,       // it takes the flags that c_flags.h describes
    ACTION_ANY_COMMAND = 1 << 2,    // such actions share a mnemonic and nothing else
    // Before Bazel 8, its key covers only those variables that come from the shell.
    ACTION_IGNORES_FIXED_ENV = 1 << 3,
} ActionTraits;

typedef struct {
    const char *mnemonic;
    ActionRole role;
    unsigned traits;
    const char *source_options; // its main source is the argument after one of these
    const char *options;        // Bazel's flags with FLAG_SOME_ACTIONS that reach it
    const char *flag_option;    // the one of those that adds an argument for every target
    const char *attribute;      // that adds one for a single target
    const char *progress;       // how Bazel's message for it begins, as one phrase
    const char *output_endings; // that tell it where the evidence has no mnemonic
} ActionType;

// Lists that every rule set may add to.
typedef enum {
    TOOLCHAIN_REPOSITORIES, // parts of their names
    PROBED_REPOSITORIES,    // parts of the names of those that Bazel writes from what it finds
    BUNDLED_REPOSITORIES,   // parts of the names of those that change with Bazel's version
    STABLE_STAMPS,          // file names
    VOLATILE_STAMPS,
    BOOKKEEPING_ENDINGS, // of files that Bazel writes from the list of a target's files
    BOOKKEEPING_FOLDERS,
    SIDE_OUTPUTS,        // endings of outputs that nobody would name an action by
    OBJECT_ENDINGS,      // of outputs that are best known by their source
    RUNTIME_LITTER,      // endings of files that a program writes beside its sources
    TOOLCHAIN_VARIABLES, // beginnings of variables that a toolchain gives its actions
    COMPILER_VARIABLES,  // that choose a compiler
    FLAG_VARIABLES,      // from which a detected toolchain takes flags, separated by colons
    RULE_LIST_COUNT
} RuleList;

typedef struct {
    const ActionType *actions;   // ends with a NULL mnemonic
    const char *mnemonic_starts; // of its other actions, which run its toolchain
    const char *lists[RULE_LIST_COUNT];
} RuleSet;

// Ends with NULL.
extern const RuleSet *const rule_sets[];

// Never NULL.
const ActionType *action_type_find(Str mnemonic);

// For evidence that has no mnemonics. The generic type if nothing fits.
const ActionType *action_type_of_output(Str path);
const ActionType *action_type_of_message(Str progress_message);

// The C toolchain's action of that role, or the test runner: what a cache's paths can show.
const ActionType *action_type_built_in(ActionRole role);

// The words of every rule set's list.
const char *rules_list(RuleList list);

#endif
