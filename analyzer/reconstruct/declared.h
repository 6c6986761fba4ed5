// What an action's target says in its BUILD file. Nothing is evaluated, so a label that is quoted
// there is almost surely read, and one that is not may yet be.
#ifndef BZWHY_RECONSTRUCT_DECLARED_H
#define BZWHY_RECONSTRUCT_DECLARED_H

#include "bzwhy/bazel/starlark.h"
#include "internal.h"

typedef struct {
    Str package;
    const char *extension; // the .bzl file that its rule was loaded from, or NULL
    // Each string of the call and of the rule's definition, taken for a label: "gen/banner.in",
    // "gen/*.txt" or, for all of a repository, "@sdk".
    Strings quoted;
    bool is_stamped;
} Declared;

// Reads each file once. Zeroed but for `workspace`, it is empty.
typedef struct {
    const char *workspace; // or NULL
    Map file_by_path;      // index + 1
    VEC(Statements) files;
    Arena arena;
} BuildFiles;

// Empty if the target is not found.
Declared declared_find(BuildFiles *files, const Run *run, const Spawn *spawn);
void build_files_close(BuildFiles *files);

// The folder of the action's target, as far as its label or its output tells.
Str work_package(const Run *run, const Spawn *spawn);
// The output, or else what Bazel's message is about, from the top of the workspace.
Str work_subject(const Run *run, const Spawn *spawn);

#endif
