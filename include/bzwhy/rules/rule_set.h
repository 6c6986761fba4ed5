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
    ACTION_READS_INTERFACES = 1 << 4, // of its deps, rather than their sources or their code
    // Its inputs are only the interfaces that it turned out to need, so they follow its sources.
    ACTION_PRUNES_INTERFACES = 1 << 5,
} ActionTraits;

typedef struct {
    const char *mnemonic;
    ActionRole role;
    unsigned traits;
    const char *source_options; // its main source is the argument after one of these
    // Those whose value is the next argument. Without a list, that is told from the command.
    const char *value_options;
    const char *input_options;    // beginnings of arguments that come and go with inputs
    const char *options;          // Bazel's flags with FLAG_SOME_ACTIONS that reach it
    const char *flag_option;      // that adds an argument for every target
    const char *tool_flag_option; // the same for tools, unless it is that with host_ in front
    const char *attribute;        // that adds one for a single target
    const char *progress;         // how Bazel's message for it begins, as one phrase
    const char *output_endings;   // that tell it where the evidence has no mnemonic
} ActionType;

typedef enum {
    OPTION_HAS_VALUE = 1 << 0,    // which its first sign shows; otherwise it is on or off
    OPTION_ALWAYS_SHOWS = 1 << 1, // so a sign that came or went is somebody's own flag
} OptionTraits;

// An option that people know by its own name, rather than by what it does to commands. Signs and
// companions are arguments, their names, variables, or the setting below.
typedef struct {
    const char *name;      // without the dashes; NULL if there is only the attribute
    const char *tool_name; // that does the same for tools
    const char *attribute; // that does the same for one target
    const char *signs;
    const char *companions; // which change with it, but for other reasons too
    // Where a sign has a value either way, those that it has while the option is on and off.
    const char *on_value, *off_value;
    unsigned traits;
} LanguageOption;

#define SETTING_LIBRARY "library" // the ending of the file by which an action reads each dep

// Lists that every rule set may add to.
typedef enum {
    TOOLCHAIN_REPOSITORIES, // parts of their names
    TOOLCHAIN_FILES,        // beginnings of paths, in a repository, that show it to be a toolchain
    PROBED_REPOSITORIES,    // parts of the names of those that Bazel writes from what it finds
    BUNDLED_REPOSITORIES,   // parts of the names of those that change with Bazel's version
    STABLE_STAMPS,          // file names
    VOLATILE_STAMPS,
    REDACTED_STAMPS,     // which stand in for the others while stamping is off
    BOOKKEEPING_ENDINGS, // of files that Bazel writes from the list of a target's files
    BOOKKEEPING_FOLDERS,
    SIDE_OUTPUTS,        // endings of outputs that nobody would name an action by
    OBJECT_ENDINGS,      // of outputs that are best known by their source
    LIBRARY_NAMES,       // of outputs, with * for the name of their target; the longest first
    INTERFACE_ENDINGS,   // of outputs that hold only what dependents compile against
    WHOLE_ENDINGS,       // of outputs that dependents compile against although they hold the code
    LAUNCHED_ENDINGS,    // of programs that start from a script which Bazel writes
    LAUNCHER_ENDINGS,    // of such scripts, where they are not the target's executable
    RUNTIME_LITTER,      // endings of files that a program writes beside its sources
    HIDDEN_TARGETS,      // endings that a macro adds to its name for a target of its own
    ASPECT_TARGETS,      // endings by which a target that applies an aspect is named after its dep
    TOOLCHAIN_VARIABLES, // beginnings of variables that a toolchain gives its actions
    COMPILER_VARIABLES,  // that choose a compiler
    FLAG_VARIABLES,      // from which a detected toolchain takes flags, separated by colons
    RULE_LIST_COUNT
} RuleList;

typedef struct {
    const ActionType *actions;   // ends with a NULL mnemonic
    const char *mnemonic_starts; // of its other actions, which run its toolchain
    // Ends with NULL signs. Where several fit, the first is meant.
    const LanguageOption *options;
    const char *workspace_name;    // of its repository before Bzlmod, if that was another
    const char *home_variable;     // that tells its probed repository where the toolchain is
    const char *launcher_settings; // the options and attributes that go into a launcher
    const char *lists[RULE_LIST_COUNT];
} RuleSet;

// Ends with NULL.
extern const RuleSet *const rule_sets[];

// Never NULL.
const ActionType *action_type_find(Str mnemonic);

// Never NULL: an unknown mnemonic has a rule set with nothing in it.
const RuleSet *rule_set_find(Str mnemonic);

// For evidence that has no mnemonics. The generic type if nothing fits.
const ActionType *action_type_of_output(Str path);
const ActionType *action_type_of_message(Str progress_message);

// The C toolchain's action of that role, or the test runner: what a cache's paths can show.
const ActionType *action_type_built_in(ActionRole role);

// The words of every rule set's list.
const char *rules_list(RuleList list);

#endif
