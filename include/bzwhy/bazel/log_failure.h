// Telling that a Bazel command failed because of the execution log that we asked for. Its exit
// status cannot say: the same ones have other reasons, and may be those of the program it ran.
#ifndef BZWHY_BAZEL_LOG_FAILURE_H
#define BZWHY_BAZEL_LOG_FAILURE_H

#include <time.h>

#include "bzwhy/base/text.h"
#include "bzwhy/model/build.h"

enum { BAZEL_LOCAL_ERROR = 36, BAZEL_CRASHED = 37 };

typedef struct {
    const char *reason; // a clause for the user
    const char *link;   // the dangling link that is to blame, or NULL
    int exit_code;      // that Bazel then gives; 0 if that depends on its version
} LogFailure;

// For printf, with the reason.
#define LOG_FAILURE_REPEAT "that error came from bzwhy: %s. Running the command again, unrecorded."

// Appends what the output base holds of the messages of the command that began at `since`, and has
// the unique text `mark` in an argument or an rc file's path. False if it has no trace of that.
bool log_failure_messages(const char *output_base, const char *mark, time_t since, Text *messages);

// Whether Bazel's messages blame the log.
bool log_failure_find(Str messages, const char *log, LogFailure *failure, Arena *arena);

// From 7.2 on, Bazel fails an action that it cannot log, as when a directory among its inputs
// holds a dangling link.
bool log_fails_on_dangling_links(int version);
bool is_dangling_link(const char *path);
LogFailure log_failure_of_link(const char *link, Arena *arena);

#endif
