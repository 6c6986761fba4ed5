// The package and version that the path of a dependency's file spells out:
//
//     external/maven/v1/org/acme/strings/1.0/strings-1.0.jar            rules_jvm_external
//     external/pypi_six/site-packages/six-1.16.0.dist-info/METADATA     rules_python
//     external/crates__serde-1.0.1/src/lib.rs                           crate_universe
//     bazel-out/…/node_modules/.aspect_rules_js/lodash@4.17.21/…        rules_js
//     external/zlib~1.3/zlib.h                                          a module, up to Bazel 7.0
#ifndef BZWHY_RULES_RELEASE_H
#define BZWHY_RULES_RELEASE_H

#include "bzwhy/base/str.h"

typedef struct {
    Str package, version; // both empty if the path has none
    Str family;           // tells packages of one name apart, such as the end of a Maven group
    bool has_neighbours;  // its repository holds other packages too
} Release;

// Of a path in an external repository or a package store; any other has none.
Release release_of_path(Str path);

#endif
