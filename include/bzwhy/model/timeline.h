// Every recorded command of a project, oldest first: what happened between an action's last run
// and this one, which no log shows.
#ifndef BZWHY_MODEL_TIMELINE_H
#define BZWHY_MODEL_TIMELINE_H

#include "bzwhy/model/build.h"

typedef struct {
    const Build *items;
    size_t count;
} Timeline;

// NULL if that build is no longer listed.
const Build *timeline_find(Timeline timeline, uint32_t number);

// The commands later than `from`, up to and including `to`. NULL leaves that end open.
Timeline timeline_between(Timeline timeline, const Build *from, const Build *to);

// The last build since `from`, up to `to`, that found the output base of `to` cleaned or missing.
// A `to` that has no number is taken to follow them all.
const Build *timeline_find_loss(Timeline timeline, const Build *from, const Build *to);

#endif
