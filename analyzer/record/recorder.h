// The process that records one build. It stays in Bazel's process group with its signals blocked,
// so it outlives Ctrl-C and can tell which signals went to the whole group.
//
// The wrapper, which waits for Bazel, sends it one byte for each signal that it gets, and is
// answered with 1 if Bazel got that too. At the end it sends RECORDER_EXIT and Bazel's exit code,
// and is sent a line end once the build is queued, and then any verdict.
#ifndef BZWHY_RECORD_RECORDER_H
#define BZWHY_RECORD_RECORDER_H

#include "bzwhy/bazel/log_failure.h"
#include "bzwhy/record/call.h"
#include "bzwhy/record/wrapper.h"
#include "drain.h"
#include "process.h"

enum { RECORDER_EXIT = 0 };

typedef struct {
    Call call;
    const WrapperVoice *voice;
    History history;
    Job job;
    int64_t started;
    bool index_is_current; // as the build began, no other was queued
    const char *flag;      // that we add, or NULL
    const char *own_log;   // that the user asked for, or NULL
    int64_t own_log_modified;
    const char *gap; // why there is neither, or NULL
    Drain drain;
    int channel; // between the wrapper and the recorder
    Watch watch; // on the log of `bazel run`
} Recorder;

void recorder_run(Recorder *recorder);

#endif
