// What a Bazel command line means once its rc files, their imports and --config are applied,
// worked out without starting Bazel: asking Bazel costs 100 ms and its lock.
#ifndef BZWHY_BAZEL_INVOCATION_H
#define BZWHY_BAZEL_INVOCATION_H

#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/version.h"

// Its lists live in its arena.
typedef struct {
    const char *command;  // NULL if there is none
    size_t command_index; // in the arguments
    Options startup;
    // In the order Bazel applies them, each --config followed by what it stands for. Their text
    // has the long spelling: `-c opt` is "--compilation_mode=opt".
    Options options;
    Strings targets;
    Strings program_arguments; // of `bazel run`
    Arena arena;
} Invocation;

// `arguments` follow "bazel". It fails where Bazel would too, as on a missing import or a --config
// that includes itself. Close it either way.
bool invocation_parse(Invocation *invocation, const Surroundings *surroundings,
                      const char *const *arguments, size_t count, Error *error);

// The same from rc lines that are at hand, reading no file. Only `command` is set beforehand, and
// `typed` is what follows it.
bool invocation_expand(Invocation *invocation, const Bazelrc *rc, Strings typed, Error *error);
void invocation_close(Invocation *invocation);

// Sets the Build's command, options and targets.
void invocation_describe(const Invocation *invocation, Build *build);

// The nearest directory at or above `directory` that Bazel takes as a workspace, or NULL.
const char *invocation_find_workspace(const char *directory, Arena *arena);

// Whether the command runs actions.
bool invocation_builds(const Invocation *invocation);
bool command_builds(const char *command);
bool command_runs_tests(const char *command);

#endif
