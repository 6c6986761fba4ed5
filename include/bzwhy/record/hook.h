// The tools/bazel script through which Bazel's launchers hand every command to bzwhy. It is meant
// to be committed: where bzwhy is not installed, it only passes the command on.
#ifndef BZWHY_RECORD_HOOK_H
#define BZWHY_RECORD_HOOK_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/error.h"

// What was done. The strings live in the caller's arena.
typedef struct {
    const char *path;
    const char *wrapped; // where the workspace's own wrapper is or was kept, or NULL
    const char *unused;  // why the installed Bazel would not call the hook, or NULL
    bool changed;
} HookResult;

bool hook_is_installed(const char *workspace);

// These work on the workspace of the current directory, and may be repeated.
bool hook_install(HookResult *result, Arena *arena, Error *error);
bool hook_remove(HookResult *result, Arena *arena, Error *error);

#endif
