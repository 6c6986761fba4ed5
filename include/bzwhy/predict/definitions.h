// What is known of a workspace's BUILD, .bzl and module files. No log lists them, so each recorded
// build notes them as it starts. A later look then tells an edit from a touch or a new comment, and
// knows which targets were deleted.
#ifndef BZWHY_PREDICT_DEFINITIONS_H
#define BZWHY_PREDICT_DEFINITIONS_H

#include "bzwhy/base/map.h"
#include "bzwhy/bazel/build_file.h"

// Times are milliseconds since 1970.
typedef struct {
    const char *path;
    uint64_t hash;      // of its words; 0 once it is deleted
    int64_t since;      // when it came to have them
    uint64_t stamp;     // of the file as it was read, to save reading it again
    Strings names;      // of the targets that it spells out
    Strings retired;    // those that it once did, and no longer mentions
    Strings references; // see build_file_reference
} Definition;

typedef struct {
    VEC(Definition) files;
    Strings others; // the workspace's remaining files, as of the last update
    bool changed;   // by that update
    Map by_path;    // index + 1
    Arena arena;
} Definitions;

// Brings `files`, which may have none yet, up to date with the workspace.
void definitions_update(Definitions *definitions, const char *workspace);
void definitions_close(Definitions *definitions);

// These follow an update. NULL if there never was such a file.
const Definition *definitions_find(const Definitions *definitions, Str path);
// The BUILD file of a package, which may be deleted.
const Definition *definitions_find_package(const Definitions *definitions, Str package);

// Whether the BUILD file had this target, or the macro that it is named after, and has no more.
bool definition_has_retired(const Definition *definition, Str name);

// The words of a file in the workspace; none if it cannot be read.
BuildFileWords definition_read(const char *workspace, const char *path, Arena *arena);

#endif
