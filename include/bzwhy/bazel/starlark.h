// The string literals of a Starlark file, each with the call that it stands in. Nothing is
// evaluated, which is enough for MODULE.bazel as people write it, and to follow load() and labels.
#ifndef BZWHY_BAZEL_STARLARK_H
#define BZWHY_BAZEL_STARLARK_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

// In `pip = use_extension("//:pip.bzl", extension_name = "pip")`. What is absent is empty.
typedef struct {
    Str text;    // between the quotes, with its escapes
    Str keyword; // "extension_name"
} Literal;

typedef struct {
    Str assigned; // "pip"
    Str callee;   // "use_extension", or "pip.parse"
    VEC(Literal) literals;
} Statement;

typedef VEC(Statement) Statements;

// Those that have a literal. The lists are in the arena, and the strings point into `source`.
Statements starlark_scan(Str source, Arena *arena);

// The first literal given for `keyword`; empty if there is none.
Str statement_argument(const Statement *statement, const char *keyword);
bool statement_quotes(const Statement *statement, Str text);

#endif
