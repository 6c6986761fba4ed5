// How Bazel lays out paths below the execution root:
//
//     bazel-out/k8-opt/bin/external/zlib/lib/z.a
//               ^ configuration
//                          ^ short path, here in the repository zlib
#ifndef BZWHY_BAZEL_PATHS_H
#define BZWHY_BAZEL_PATHS_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"

static inline bool path_is_output(Str path) {
    return str_starts(path, "bazel-out/");
}

static inline bool path_is_temporary(Str path) {
    return str_starts_one_of(path, "/tmp/ /var/tmp/ /private/var/tmp/ /dev/shm/ /var/folders/");
}

// Empty for a source, or for a status file directly in bazel-out.
Str path_configuration(Str path);

// Whether a configuration builds tools that the build itself runs.
bool configuration_is_tool(Str configuration);

// "fastbuild", "opt" or "dbg"; empty if the name has none of them.
Str configuration_mode(Str configuration);

// The hash that ends the name if a rule's transition changed its settings; else empty, at its end.
Str configuration_transition(Str configuration);

static inline bool configuration_has_transition(Str configuration) {
    return configuration_transition(configuration).size;
}

static inline Str configuration_without_transition(Str configuration) {
    return (Str){configuration.data,
                 configuration.size - configuration_transition(configuration).size};
}

Str path_short(Str path);
Str path_base(Str path);

// Without the final slash; empty at the top.
Str path_directory(Str path);

// `directory` is empty at the top.
const char *path_join(Str directory, Str name, Arena *arena);

// C++ rules write a.pic.o, a.pic.d or liba.pic.a where code must be position-independent.
static inline bool path_is_pic(Str path) {
    return str_contains(path_base(path), ".pic.");
}

// What the forms of one object share: "a" for a.o, a.pic.o and their .d files. Else all of `path`.
Str path_object_stem(Str path);

// Whether Bazel reads it to learn what the actions are. Unlike build_file_kind, this takes in what
// serves other repositories, such as third_party/BUILD.zlib.bazel.
static inline bool path_is_build_file(Str path) {
    return str_is_one_of(path_base(path), "BUILD WORKSPACE") ||
           str_ends_one_of(path, ".bazel .bzl");
}

// Empty for the main repository.
Str path_repository(Str path);

// The directory of a test's output, cut before any `*part` such as "shard_1_of_2_run_1_of_3".
Str path_test_directory(Str output, Str *part);

// Splits "x.runfiles/ws/data" into "x.runfiles" and "ws/data". False for any other path.
bool path_split_runfiles(Str path, Str *tree, Str *place);

#endif
