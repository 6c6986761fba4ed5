// What a repository's last fetch depended on. Bazel fetches it again when any of that differs.
//
// The marker is external/@NAME.marker in the output base: a hash of the rule and its attributes,
// and then a line for each variable, file and directory that the rule read. Up to Bazel 7 that
// includes the variables in the rule's `environ`; 8.7 and 9 put those into the hash. A repository
// in Bazel 9's contents cache is a link, and its marker lies beside the link's target.
#ifndef BZWHY_BAZEL_MARKER_H
#define BZWHY_BAZEL_MARKER_H

#include "bzwhy/model/refetch.h"

typedef struct {
    Trigger kind; // a variable, file, directory or mapping
    // A path is absolute, or from the workspace, or "@REPOSITORY//PATH".
    const char *name;
    const char *value; // NULL for a variable that was not set
} MarkerInput;

// In an arena.
typedef struct {
    uint64_t rule; // a hash of the first line, and of all others that name no input
    VEC(MarkerInput) inputs;
} Marker;

typedef struct {
    const char *repository, *path;
    int64_t written_millis;
    bool linked; // to a local directory or to the contents cache, which takes no time to do again
} MarkerFile;

typedef VEC(MarkerFile) MarkerFiles;

// Sorted by repository. In the arena.
MarkerFiles markers_list(const char *output_base, Arena *arena);

// False if it is missing or no marker.
bool marker_read(const MarkerFile *file, Marker *marker, Arena *arena);
bool marker_parse(Str text, Marker *marker, Arena *arena);

#endif
