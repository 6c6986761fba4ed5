// How a build's options, and the shell that starts it, give variables to actions.
#ifndef BZWHY_BAZEL_ENVIRONMENT_H
#define BZWHY_BAZEL_ENVIRONMENT_H

#include "bzwhy/model/build.h"

enum { VERSION_WITH_STRICT_ENV = 900 };

#define ENVIRONMENT_STRICT_PATH "/bin:/usr/bin:/usr/local/bin"

// The actions that one environment is for.
typedef enum { AUDIENCE_TARGET, AUDIENCE_TOOL, AUDIENCE_TEST, AUDIENCE_COUNT } Audience;

typedef struct {
    enum { ENV_ABSENT, ENV_FIXED, ENV_INHERITED } kind;
    const char *value;    // if fixed; NULL for the PATH that Bazel chooses
    const Option *option; // that says so, or NULL
} EnvRule;

// PATH and its like, which actions inherit unless the environment is strict.
bool environment_inherits_by_default(const char *name);

// Whether Bazel sets the variable itself, from a target's attributes and options.
bool environment_is_set_by_bazel(const char *name);

// What the options make of one variable, for the actions that take Bazel's environment.
EnvRule environment_rule(const Build *build, Audience audience, const char *name);

// Whether any action gets the shell's value.
bool environment_inherits(const Build *build, const char *name);

// Appends, without repeats, the variables that the options may give to actions.
void environment_names(const Build *build, Arena *arena, Strings *names);

// The value that the options give a variable for repository rules, or NULL to take the shell's.
const char *environment_for_repositories(const Build *build, const char *name);
// The option that decides that, or NULL.
const Option *environment_option_for_repositories(const Build *build, const char *name);

bool environment_path_has(const char *path, Str entry);

// Whether it is the PATH that Bazel gives actions in the strict environment. It may be NULL.
bool environment_path_is_strict(const char *path);

// Whether it has only the system's own directories.
bool environment_path_is_plain(const char *path);

// The first entry that exists to supply build tools, as a virtualenv does; or empty.
Str environment_path_find_tools(const char *path);

// What parts the entries of a search path: on Windows, where they hold colons, a semicolon.
char environment_path_separator(const char *value);

// Whether a shell can assign to a variable of this name.
bool environment_name_is_plain(const char *name);

#endif
