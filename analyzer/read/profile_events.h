// What the events of a profile mean, from Bazel 0.24 to 9.
#ifndef BZWHY_READ_PROFILE_EVENTS_H
#define BZWHY_READ_PROFILE_EVENTS_H

#include "bzwhy/base/str.h"

typedef enum {
    EVENT_OTHER,
    EVENT_THREAD_NAME,
    EVENT_MERGED, // several short ones of one thread

    EVENT_LAUNCH,
    EVENT_LOCK,
    EVENT_LOADING_BEGINS,
    EVENT_ANALYSIS_AND_EXECUTION_BEGIN, // from Bazel 7, they overlap
    EVENT_ANALYSIS_ENDS,
    EVENT_ANALYSING,

    EVENT_FETCHING,        // may only have checked that a repository is up to date
    EVENT_REPOSITORY_RULE, // its implementation ran

    EVENT_ACTION,
    EVENT_ACTION_COUNT,
    EVENT_CRITICAL_PATH,
    // These come before their action, on its thread.
    EVENT_CACHE_LOOKUP,
    EVENT_DOWNLOAD,
    EVENT_EXECUTION,
    EVENT_QUEUED,
} EventKind;

EventKind profile_event_kind(Str category, Str name);

#endif
