// The options of a Bazel server, as it logs them. A client that wants others starts a new one.
#ifndef BZWHY_BAZEL_STARTUP_OPTIONS_H
#define BZWHY_BAZEL_STARTUP_OPTIONS_H

#include "bzwhy/model/change.h"

// The differences that make a client replace the server. An origin's source is where Bazel says
// that the option was set, or NULL if the client worked it out, or has it on both sides.
BuildChanges startup_options_compare(const Strings *before, const Strings *after, Arena *arena);

// The last of that name; its text is NULL if there is none.
Option startup_options_find(const Strings *options, const char *name, Arena *arena);

#endif
