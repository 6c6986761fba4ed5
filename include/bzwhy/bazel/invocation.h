// What a Bazel command line means once its rc files, their imports and --config are applied,
// worked out without starting Bazel: asking Bazel costs 100 ms and its lock. It needs only base/,
// so that the relay in a container can link it.
#ifndef BZWHY_BAZEL_INVOCATION_H
#define BZWHY_BAZEL_INVOCATION_H

#include "bzwhy/base/files.h"
#include "bzwhy/model/facts.h"

#define COMMAND_LINE_SOURCE "command line"

// Everything but the arguments that decides which rc files are read. NULL where there is none.
typedef struct {
    const char *directory; // the current one
    const char *workspace; // see invocation_find_workspace
    const char *home;
    const char *system_rc;      // "/etc/bazel.bazelrc"
    const char *named_rcs;      // $BAZELRC
    const char *skipped_import; // an import of this path is passed over
    int version;                // see invocation_version; 0 is taken as the newest
} Surroundings;

typedef VEC(Option) Options;

typedef struct {
    const char *command;  // NULL if there is none
    size_t command_index; // in the arguments
    Options startup;
    // In the order Bazel applies them, each --config followed by what it stands for. Their text
    // has one spelling: `-c opt` is "--compilation_mode=opt", and "--nostamp" is named "stamp".
    Options options;
    Strings targets;
    Strings program_arguments; // of `bazel run`
    Arena arena;
} Invocation;

// `arguments` follow "bazel". It fails where Bazel would too, as on a missing import or a --config
// that includes itself. Close it either way.
bool invocation_parse(Invocation *invocation, const Surroundings *surroundings,
                      const char *const *arguments, size_t count, Error *error);
void invocation_close(Invocation *invocation);

// The last option of this name, or NULL.
const Option *options_find(const Option *options, size_t count, const char *name);
// What follows the "=", or NULL.
const char *option_value(const Option *option);
// The state of a boolean option, which may be NULL.
bool option_is_on(const Option *option, bool by_default);

// The nearest directory at or above `directory` that Bazel takes as a workspace, or NULL.
const char *invocation_find_workspace(const char *directory, Arena *arena);

// Whether the command runs actions.
bool invocation_builds(const Invocation *invocation);

// "7.7.1" or "8.0.0rc1" as major * 100 + minor; 0 if it is no version.
int invocation_version(const char *label);

#endif
