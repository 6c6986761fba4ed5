// Bazel's options as text, in the long form that Bazel itself reports them in.
#ifndef BZWHY_BAZEL_OPTION_H
#define BZWHY_BAZEL_OPTION_H

#include "bzwhy/base/str.h"
#include "bzwhy/model/facts.h"

// The name in "--copt=-O2", "--stamp" or "--nostamp". Their values are "-O2", "1" and "0". If
// `text` ends in a NUL, so does the value.
Str option_split(Str text, Str *value);

// The value, with every spelling of a boolean as "1" or "0".
Str option_meaning(const char *text);

// Whether each copy counts, as with --copt. Of other options the last one wins.
bool option_accumulates(Str name);

// Whether it only spells out what Bazel does anyway.
bool option_is_default(const char *text);

// Whether the C++ toolchain that Bazel finds by itself takes flags from this variable.
bool option_is_flags_variable(Str name);

// Adds an option under the name that its text gives.
void option_add(Facts *facts, const char *text, const char *source, const char *section);

#endif
