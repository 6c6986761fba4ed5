// Paths with their links resolved, in an arena.
#ifndef BZWHY_BASE_REAL_PATH_H
#define BZWHY_BASE_REAL_PATH_H

#include <stdlib.h>

#include "bzwhy/base/arena.h"

// NULL if there is no such file.
static inline char *real_path(const char *path, Arena *arena) {
    char *real = realpath(path, NULL);
    char *copy = real ? arena_strdup(arena, real) : NULL;
    free(real);
    return copy;
}

static inline const char *real_path_or_same(const char *path, Arena *arena) {
    const char *real = real_path(path, arena);
    return real ? real : path;
}

#endif
