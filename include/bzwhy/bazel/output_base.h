// Where Bazel keeps a workspace's results, and what state they are in, found without a JVM.
#ifndef BZWHY_BAZEL_OUTPUT_BASE_H
#define BZWHY_BAZEL_OUTPUT_BASE_H

#include "bzwhy/bazel/invocation.h"

// The output base that the command uses, whether or not it exists yet. The relay, which has no
// MD5, cannot call this one.
const char *output_base_expected(const Invocation *invocation, const Surroundings *surroundings,
                                 Arena *arena);

// The same, by looking for the one that names the workspace. NULL if there is none.
const char *output_base_search(const Invocation *invocation, const Surroundings *surroundings,
                               Arena *arena);

// What the startup options name, or NULL.
const char *output_base_named(const Invocation *invocation, const Surroundings *surroundings,
                              Arena *arena);

// The folder of the user's output bases.
const char *output_base_root(const Invocation *invocation, const Surroundings *surroundings,
                             Arena *arena);

// The one that the workspace's bazel-out link leads to, or NULL.
const char *output_base_linked(const char *workspace, Arena *arena);

// The output base of a path inside its execution root; NULL for any other path.
const char *output_base_above(const char *path, Arena *arena);

// The execution root, or NULL if nothing was built there since it was last cleaned.
const char *output_base_execroot(const char *base, Arena *arena);

// A small file in it, such as "install/build-label.txt". Empty unless that is a plain file.
Str output_base_read(const char *base, const char *name, Arena *arena);

// The workspace that it is for, and the Bazel that last used it; or NULL.
const char *output_base_workspace(const char *base, Arena *arena);
const char *output_base_version(const char *base, Arena *arena);

// The system that such a path is from, as Surroundings names it. `base` may be NULL.
const char *output_base_system(const char *base);

#endif
