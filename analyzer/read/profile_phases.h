// Gives each moment of a command to one phase, from activities that overlap.
#ifndef BZWHY_READ_PROFILE_PHASES_H
#define BZWHY_READ_PROFILE_PHASES_H

#include "bzwhy/model/build.h"

// Of those going on at one moment, the first here counts: what ran beside an action held up nobody.
typedef enum {
    ACTIVITY_LOCK,
    ACTIVITY_STARTUP,
    ACTIVITY_ACTION,
    ACTIVITY_FETCH,
    ACTIVITY_DOWNLOAD,
    ACTIVITY_MERGED_ACTIONS, // too quick to be listed
    ACTIVITY_MERGED_HITS,
    ACTIVITY_ANALYSIS,
    ACTIVITY_COUNT
} Activity;

// In the profile's microseconds.
typedef struct {
    int64_t start, end;
} Interval;

typedef struct {
    int64_t time;
    Activity activity;
    int32_t step;
} Transition;

typedef VEC(Transition) Transitions;

static inline int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// With a `step` of -1, it takes a part out of an interval that was added with 1.
void transitions_add(Transitions *transitions, Activity activity, Interval interval, int32_t step);

// Sets `build->wall.phases` for the command that took `whole`. Sorts the transitions.
void transitions_to_phases(Transitions *transitions, Interval whole, Build *build);

#endif
