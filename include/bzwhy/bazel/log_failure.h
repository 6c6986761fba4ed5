// Telling that a Bazel command failed because of the execution log that we asked for. Its exit
// status cannot say: the same ones have other reasons, and may be those of the program it ran.
#ifndef BZWHY_BAZEL_LOG_FAILURE_H
#define BZWHY_BAZEL_LOG_FAILURE_H

#include <time.h>

#include "bzwhy/base/text.h"

enum { BAZEL_BAD_USAGE = 2, BAZEL_INTERRUPTED = 8, BAZEL_LOCAL_ERROR = 36, BAZEL_CRASHED = 37 };

typedef struct {
    const char *reason; // a clause for the user
    const char *link;   // the dangling link that is to blame, or NULL
    int exit_code;      // that Bazel then gives; 0 if that depends on its version
} LogFailure;

// Appends what the output base holds of the messages of the command that was given `log` and began
// at `since`. False if it has no trace of that command.
bool log_failure_messages(const char *output_base, const char *log, time_t since, Text *messages);

// Whether Bazel's messages blame the log.
bool log_failure_find(Str messages, const char *log, LogFailure *failure, Arena *arena);

// From 7.2 on, Bazel fails an action that it cannot log, as when a directory among its inputs
// holds a dangling link.
bool log_fails_on_dangling_links(int version);
bool is_dangling_link(const char *path);
LogFailure log_failure_of_link(const char *link, Arena *arena);

#endif
