// Where a workspace declares its repositories: MODULE.bazel or WORKSPACE, the .bzl files that those
// load, and the lock files and patches that they name. A marker holds only one hash of them all.
#ifndef BZWHY_BAZEL_DECLARATIONS_H
#define BZWHY_BAZEL_DECLARATIONS_H

#include "bzwhy/base/map.h"
#include "bzwhy/bazel/starlark.h"

typedef struct {
    const char *name; // from the workspace, or "@REPOSITORY//PATH"
    int64_t modified_millis;
    Str text;              // of Starlark, and of the lock files that pins.h reads
    Statements statements; // of Starlark
} DeclaringFile;

typedef VEC(const DeclaringFile *) DeclaringFiles;

// Reads each file once. All results live in its arena.
typedef struct {
    const char *workspace, *output_base;
    VEC(DeclaringFile *) files;
    Map file_by_name; // index + 1
    Arena arena;
} Declarations;

void declarations_close(Declarations *declarations);

// A name as markers have them, as a path on this machine.
const char *declarations_path(Declarations *declarations, const char *name);
// NULL if it is no plain file.
const DeclaringFile *declarations_file(Declarations *declarations, const char *name);
// The MODULE.bazel of another module, or NULL if that was not fetched.
const DeclaringFile *declarations_module_file(Declarations *declarations, Str module);

// MODULE.bazel and WORKSPACE, and the workspace's files that they name themselves.
DeclaringFiles declarations_of_root(Declarations *declarations);
// The files from which a repository's rule and attributes come; with NULL, those of all that the
// root declares.
DeclaringFiles declarations_of(Declarations *declarations, const char *repository);

// Whether the file has this string, as a rule has the names of the variables that it reads.
bool declaring_file_quotes(const DeclaringFile *file, Str text);

#endif
