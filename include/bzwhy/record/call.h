// One Bazel command that is about to be run or predicted, and what can be known of it beforehand.
#ifndef BZWHY_RECORD_CALL_H
#define BZWHY_RECORD_CALL_H

#include "bzwhy/record/launcher.h"
#include "bzwhy/record/queue.h"

typedef struct {
    const char *const *arguments; // after "bazel"
    size_t count;
    Launcher launcher;
    Surroundings surroundings;
    Invocation invocation;
    const char *version;
    const char *version_file; // where it is remembered
    Arena arena;
} Call;

// Fails only if there is no Bazel to run. Close it either way.
bool call_open(Call *call, const char *const *arguments, size_t count, Error *error);
void call_close(Call *call);

// Reads the rc files, as the version would if that is known by now.
bool call_parse(Call *call, Error *error);

// Asking takes longer than the wrapper may, so the answer is kept in the history's directory.
bool call_learn_version(Call *call, History *history, Error *error);
// For a caller that has set `version` itself.
bool call_take_version(Call *call, Error *error);

// Fills in all that the job can know before the build. The history's index must have been read.
void call_describe(const Call *call, History *history, Job *job);

#endif
