// The tools/bazel script through which Bazel's launchers hand every command to bzwhy. It is meant
// to be committed: where bzwhy is not installed, it only passes the command on. A wrapper that the
// workspace has already is never moved: it gains a few lines, or is left alone.
#ifndef BZWHY_RECORD_HOOK_H
#define BZWHY_RECORD_HOOK_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/error.h"

typedef enum {
    HOOK_UNCHANGED,
    HOOK_WHOLE_FILE, // was written or removed
    HOOK_SOME_LINES, // of a script that also has the user's
    HOOK_RESTORED,   // the user's own script, from tools/bazel.wrapped
} HookChange;

// What was done. The strings live in the caller's arena.
typedef struct {
    const char *path;
    HookChange change;
    const char *unused; // why the installed Bazel would not call the hook, or NULL
} HookResult;

bool hook_is_installed(const char *workspace);

// These work on the workspace of the current directory, and may be repeated. Removal takes one
// hook at a time, the one that Bazelisk prefers first.
bool hook_install(HookResult *result, Arena *arena, Error *error);
bool hook_remove(HookResult *result, Arena *arena, Error *error);

#endif
