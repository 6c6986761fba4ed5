// Build event files (--build_event_binary_file, --build_event_json_file): the only record of a
// build's options, where each was set, and which Bazel ran them.
//
// They also hold the client's whole environment. Only the variables that can reach an action, or
// whose secret value is part of an option, are kept, so the Build is safe to store.
#ifndef BZWHY_READ_EVENTS_H
#define BZWHY_READ_EVENTS_H

#include "bzwhy/model/build.h"
#include "bzwhy/read/stream.h"

enum { EVENTS_OPTION_LIMIT = 10000 };

// Whether a file that begins with `start` holds build events, in either form.
bool events_detect(Str start);
bool events_are_binary(Str start);

// Reads as far as the stream goes, so the file may be empty, torn or still being written. Then
// `build->options.known` says whether the options have arrived, and its exit code whether the build
// has ended. Messages do not name the file.
bool events_read(Stream *stream, Build *build, Error *error);

#endif
