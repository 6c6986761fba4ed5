// The parts of a repository's canonical name, in every spelling that Bazel has had:
//
//     zlib                            from a WORKSPACE file
//     zlib~1.3   zlib~   zlib+        a module, in Bazel 6, 7.1 and 8
//     rules_python++pip+pypi_six      made by the extension `pip` of the module rules_python
//     _main~deps~zip   +deps+zip      made by an extension, or in Bazel 9 a rule, of the root
//     module
#ifndef BZWHY_BAZEL_REPOSITORY_NAME_H
#define BZWHY_BAZEL_REPOSITORY_NAME_H

#include "bzwhy/base/str.h"

// Parts that a name lacks are empty.
typedef struct {
    Str name;      // what users write after "@"
    Str module;    // that it is, or whose extension made it; empty for the root module
    Str version;   // of that module
    Str extension; // that made it
} RepositoryName;

RepositoryName repository_name_parse(Str canonical);

static inline Str repository_short_name(Str canonical) {
    return repository_name_parse(canonical).name;
}

#endif
