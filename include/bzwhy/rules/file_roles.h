// What a file or a repository is for, as far as its name tells.
#ifndef BZWHY_RULES_FILE_ROLES_H
#define BZWHY_RULES_FILE_ROLES_H

#include "bzwhy/base/str.h"

typedef enum { STAMP_NONE, STAMP_STABLE, STAMP_VOLATILE, STAMP_REDACTED } Stamp;

Stamp file_stamp(Str path);

// Bazel writes these from the list of a target's files, so they change whenever that does.
bool file_is_bookkeeping(Str path);
bool file_is_param_file(Str path);
bool file_is_object(Str path);
bool file_is_archive(Str path);
bool file_is_runtime_litter(Str path);
// It holds only what dependents compile against.
bool file_is_interface(Str path);
// The name of the target that such an output is usually named after; or empty.
Str file_library_name(Str path);

bool repository_is_toolchain(Str repository);
// Bazel writes these from what it finds on the machine.
bool repository_is_probed(Str repository);
// The variable that tells such a repository where its toolchain is, or NULL.
const char *repository_home_variable(Str repository);
// It is the C toolchain that Bazel finds by itself.
bool repository_is_detected_compiler(Str repository);
// It changes with Bazel's version.
bool repository_is_bundled(Str repository);
bool repository_is_bazels_own(Str repository);

#endif
