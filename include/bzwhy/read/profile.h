// Bazel's timing profile (command.profile.gz, --profile), in the JSON that Bazel 0.24 writes on
// request and later ones always. It says where the wall time went and which actions were processed,
// but nothing of why.
//
// Past 10,000 events Bazel merges those under 250 ms, so a large build's quick actions are missing.
#ifndef BZWHY_READ_PROFILE_H
#define BZWHY_READ_PROFILE_H

#include "bzwhy/model/run.h"
#include "bzwhy/read/stream.h"

// Whether a file that begins with `start` is one.
bool profile_detect(Str start);

// Reads into a fresh `run`, as far as the stream goes. The spawns have a mnemonic, times, whether
// they were cache hits, and Bazel's message as their one output. The Build gets its invocation id,
// version, output base, start and `wall`. A profile that is cut off sets `run->partial`, and leaves
// `wall.millis` unknown. Messages do not name the file.
bool profile_read(Stream *stream, Run *run, Error *error);

// The same without the spawns. What `build` knows already stays.
bool profile_read_build(Stream *stream, Build *build, Error *error);

// Only the invocation id, version and output base, from the first bytes.
bool profile_read_header(Stream *stream, Build *build, Error *error);

#endif
