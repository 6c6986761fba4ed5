// Bazel's rc files as lines of words, with imports followed.
#ifndef BZWHY_BAZEL_BAZELRC_H
#define BZWHY_BAZEL_BAZELRC_H

#include "bzwhy/bazel/invocation.h"

typedef struct {
    const char *path;
    const char *section; // "build", "test:asan"
    const char *const *words;
    size_t count;
} RcLine;

typedef struct {
    const Surroundings *surroundings;
    Arena *arena;
    VEC(RcLine) lines;
    Strings files; // real paths of the top-level files read so far
    size_t imports;
} Bazelrc;

// Appends the lines of a file, unless it was read already under any name.
bool bazelrc_read(Bazelrc *rc, const char *path, bool required, Error *error);
void bazelrc_close(Bazelrc *rc);

// Makes absolute a path that may begin with %workspace% or be relative to `directory`.
const char *bazelrc_resolve(const char *path, const char *workspace, const char *directory,
                            Arena *arena);

#endif
