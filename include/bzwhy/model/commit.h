// The commits behind a changed file.
#ifndef BZWHY_MODEL_COMMIT_H
#define BZWHY_MODEL_COMMIT_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/vec.h"

typedef struct {
    const char *path;
    uint32_t count;                    // of the commits that changed it
    const char *id, *author, *subject; // of the latest
} FileCommits;

typedef VEC(FileCommits) CommitList;

// For those of `paths` that the commits between these two changed, in that order. In the arena.
typedef CommitList FindCommits(const char *workspace, const char *from, const char *to,
                               Strings paths, Arena *arena);

#endif
