// Running Bazel so that the build is recorded and nothing else about it changes.
//
// The calling process does only what must precede Bazel, which takes a few milliseconds. A
// recorder process does the rest: beside Bazel while it runs, and after the user has their prompt
// back. No failure of the recorder can fail the build, and a command that Bazel fails because of
// our log is repeated without it.
#ifndef BZWHY_RECORD_WRAPPER_H
#define BZWHY_RECORD_WRAPPER_H

#include <stdint.h>

#include "bzwhy/base/error.h"
#include "bzwhy/viewer/prediction.h"

// These may be called in another process, which shares standard error with this one.
typedef struct {
    int64_t costly_millis; // a rebuild that takes less gets no warning and no verdict
    void (*warn)(const PredictionReport *prediction);
    void (*verdict)(const char *line);
    void (*repeat)(const char *line);
    void (*unrecorded)(const Error *why);
} WrapperVoice;

// `arguments` follow "bazel", and end with NULL. Bazel takes over this process where nothing is
// recorded. Otherwise this gives Bazel's status as waitpid does. False if Bazel cannot be started.
bool wrapper_run(const char *const *arguments, size_t count, const WrapperVoice *voice, int *status,
                 Error *error);

#endif
