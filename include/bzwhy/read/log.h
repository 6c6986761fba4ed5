// Bazel's execution logs, from 0.24 to 9: compact (both revisions), binary and JSON.
#ifndef BZWHY_READ_LOG_H
#define BZWHY_READ_LOG_H

#include "bzwhy/model/run.h"
#include "bzwhy/read/stream.h"

// Tells the format from the content and reads it into a fresh `run`. A truncated log is read as
// far as it goes, and sets `run->partial`. For anything that is no log, the error says what it
// looks like. Messages do not name the file.
bool log_read(Stream *stream, Run *run, Error *error);

#endif
