// The file that Bazel's --explain writes: the options, and its own short reason for each action
// that the local action cache did not cover.
#ifndef BZWHY_READ_EXPLAIN_FILE_H
#define BZWHY_READ_EXPLAIN_FILE_H

#include "bzwhy/model/run.h"
#include "bzwhy/read/stream.h"

bool explain_file_detect(Str start);

// A spawn's only output is Bazel's description of it. Messages do not name the file.
bool explain_file_read(Stream *stream, Run *run, Error *error);

#endif
