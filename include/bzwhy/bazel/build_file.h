// The files that define a build: BUILD, .bzl and module files. Only Bazel can evaluate them, so
// this goes no further than their words.
#ifndef BZWHY_BAZEL_BUILD_FILE_H
#define BZWHY_BAZEL_BUILD_FILE_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

typedef enum {
    BUILD_FILE_NONE,
    BUILD_FILE_PACKAGE,
    BUILD_FILE_EXTENSION,
    BUILD_FILE_MODULE
} BuildFileKind;

// `path` is from the root of the workspace.
BuildFileKind build_file_kind(Str path);

enum { BUILD_FILE_NAMES = 2 };

// Where a package's BUILD file may be. Of the names, Bazel takes the first that exists.
void build_file_path(Str package, size_t name, Text *path);

typedef struct {
    uint64_t hash;   // of all but comments and blank lines; never 0
    Strings strings; // every literal, with its escapes as they are written
    Strings names;   // those that are the whole value of a `name`
} BuildFileWords;

BuildFileWords build_file_words(Str source, Arena *arena);

// For a label of the main repository in a file of `package`: the path of the .bzl file that it
// names, or else its package. NULL for any other string.
const char *build_file_reference(const char *string, Str package, Arena *arena);

// Whether a pattern of glob() matches a path in its package.
bool build_file_glob_matches(const char *pattern, const char *path);

#endif
