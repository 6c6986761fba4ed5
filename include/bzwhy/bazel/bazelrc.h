// Bazel's rc files as lines of words, with imports followed.
#ifndef BZWHY_BAZEL_BAZELRC_H
#define BZWHY_BAZEL_BAZELRC_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

// Everything but the arguments that decides what a command means. NULL where there is none.
typedef struct {
    const char *directory; // the current one
    const char *workspace; // see invocation_find_workspace
    const char *home, *user;
    const char *cache_home;     // $XDG_CACHE_HOME
    const char *test_directory; // $TEST_TMPDIR
    const char *system_rc;      // "/etc/bazel.bazelrc"
    const char *named_rcs;      // $BAZELRC
    const char *skipped_import; // an import of this path is passed over
    const char *system;         // "linux", "macos", "windows"; NULL for this one
    int version, patch;         // see version.h; 0 is taken as the newest
} Surroundings;

typedef struct {
    const char *path;
    const char *section; // "build", "test:asan"
    Strings words;
} RcLine;

// Start with only `surroundings` and `arena` set. The lists live in that arena.
typedef struct {
    const Surroundings *surroundings;
    Arena *arena;
    VEC(RcLine) lines;
    Strings files; // those read at the top level, or that a client named
    size_t imports;
} Bazelrc;

// Appends the lines of a file, unless it was read already under any name.
bool bazelrc_read(Bazelrc *rc, const char *path, bool required, Error *error);

// Bazel's client reads the files, and passes them to the server as hidden options, which build
// events and the server's log repeat. These take the values of --rc_source and --default_override.
void bazelrc_add_source(Bazelrc *rc, const char *path);
void bazelrc_add_override(Bazelrc *rc, const char *override);

// Makes absolute a path that may begin with %workspace% or be relative to `directory`.
const char *bazelrc_resolve(const char *path, const char *workspace, const char *directory,
                            Arena *arena);

// TensorFlow, XLA and JAX each have a script that writes its answers to an rc file.
static inline bool bazelrc_is_from_configure(const char *path) {
    return str_ends(str(path), "_configure.bazelrc");
}

// Appends `value` so that an rc file reads it as one word, or as the end of one. No word can hold a
// line end, so that becomes a question mark.
void bazelrc_quote(Text *line, const char *value);

#endif
