// The files of a workspace as they are now.
#ifndef BZWHY_PREDICT_WORKSPACE_FILES_H
#define BZWHY_PREDICT_WORKSPACE_FILES_H

#include "bzwhy/store/store.h"

typedef struct {
    bool exists;
    bool is_link; // so it may lead to an older file than it did
    uint64_t size;
    // When it was last written, moved or touched, in milliseconds since 1970; no program can set
    // that back. For a missing file, the latest that it can have gone.
    int64_t changed;
    int64_t written; // its modification time
    uint64_t stamp;  // differs after any of that
} FileState;

FileState workspace_file_state(const char *root, const char *path);

typedef struct {
    const char *path;
    FileState state;
} FileQuery;

typedef VEC(FileQuery) FileQueries;

// The same for many files, on all cores.
void workspace_file_states(const char *root, FileQueries *queries);

// SHA-256. False unless it is a plain file that can be read.
bool workspace_file_digest(const char *root, const char *path, Digest *digest);

// Appends the paths of all files, except in hidden folders, behind links to folders, and in those
// that .bazelignore lists.
void workspace_files_list(const char *workspace, Arena *arena, Strings *paths);

#endif
