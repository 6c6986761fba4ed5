// The program that a user means by `bazel`: Bazel itself, Bazelisk, or a script.
#ifndef BZWHY_RECORD_LAUNCHER_H
#define BZWHY_RECORD_LAUNCHER_H

#include "bzwhy/bazel/invocation.h"

typedef struct {
    const char *path;
    Str script; // its text; empty for a binary
} Launcher;

// $BZWHY_BAZEL, or the first `bazel` or `bazelisk` on PATH that would not lead back here.
bool launcher_find(Launcher *launcher, Arena *arena, Error *error);

// Changes when the Bazel that the launcher starts in this workspace may have changed.
uint64_t launcher_fingerprint(const Launcher *launcher, const char *workspace, Arena *arena);

// Asks for the version, such as "7.7.1", or "" for a development build. NULL if it cannot say.
// It may start the server, so it takes the user's startup options.
const char *launcher_ask_version(const Launcher *launcher, const char *const *startup, size_t count,
                                 Arena *arena);

typedef enum {
    LAUNCHER_RUNS_NO_WRAPPER,
    LAUNCHER_RUNS_TOOLS_BAZEL,
    LAUNCHER_IS_BAZELISK, // which has several wrappers to choose from
} LauncherKind;

LauncherKind launcher_kind(const Launcher *launcher, const char *workspace, Arena *arena);

#endif
