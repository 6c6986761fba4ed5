// How the shell's variables get into actions.
//
// A log cannot say whether a variable's value came from the shell or from a rule, and the shell's
// values must not be stored. So a build brings a mark, a hash, for each variable that its options
// let through, and history keeps the marks that turn out to match a value some action had.
#ifndef BZWHY_RECORD_CLIENT_ENV_H
#define BZWHY_RECORD_CLIENT_ENV_H

#include "bzwhy/record/queue.h"

typedef enum { SCOPE_TARGET, SCOPE_TOOL, SCOPE_TEST, SCOPE_COUNT } Scope;

typedef struct {
    enum { ENV_ABSENT, ENV_FIXED, ENV_INHERITED } kind;
    const char *value; // if fixed; NULL for the PATH that Bazel chooses
} EnvRule;

// What a build's options make of one variable, for the actions that take Bazel's environment.
EnvRule client_env_rule(const Facts *facts, Scope scope, const char *name);

// Appends, without repeats, the variables that the options may give to actions.
void client_env_names(const Facts *facts, Arena *arena, Strings *names);

// The shell's value, without what Bazelisk put before PATH. NULL if it is unset.
const char *client_env_get(const char *name);

uint64_t client_env_mark(const char *name, Str value);
void client_env_add_marks(Job *job);

// Moves into the history those of the job's marks that the run bears out.
void client_env_settle(History *history, const Job *job, const Run *run);

// The shell's value that a logged value came from, or NULL if it came from elsewhere. Launchers
// put folders of their own before PATH, so this may be only its end.
const char *client_env_origin(const History *history, const char *name, const char *logged);

#endif
