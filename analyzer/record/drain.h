// Taking in the flat logs of Bazel 7.0 and older. They reach several GB, and those versions fail
// the build if the disk fills up. So Bazel writes to a named pipe, and a process of ours compresses
// what arrives, or discards it when it cannot be stored.
#ifndef BZWHY_RECORD_DRAIN_H
#define BZWHY_RECORD_DRAIN_H

#include "bzwhy/base/error.h"

// Creates `pipe`, and stores at `path` what is written to it. Returns a socket that becomes
// readable when the writer is done, or -1.
int drain_start(const char *pipe, const char *path, Error *error);

// Waits for the rest, if the pipe was ever opened. False if that could not be stored.
bool drain_finish(int drain);

// Reads `fd` to its end into a file at `path`, compressing it unless it is already.
bool drain_store(int fd, const char *path);

#endif
