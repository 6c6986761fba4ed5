// The Facts of every recorded command of a project, oldest first: what happened between an
// action's last run and this one, which no log shows. A build that was not captured lacks
// FACT_SPAWNS_RUN.
#ifndef BZWHY_MODEL_TIMELINE_H
#define BZWHY_MODEL_TIMELINE_H

#include "bzwhy/model/facts.h"

typedef struct {
    const Facts *items;
    size_t count;
} Timeline;

// 0 for a build that is in no timeline.
uint32_t facts_run_number(const Facts *facts);

bool facts_value_is(const Facts *facts, Fact fact, const char *value);
// Whether both have the same value, or neither has one.
bool facts_agree(const Facts *a, const Facts *b, Fact fact);
// Whether the builds used the same output base, in the same container if any.
bool facts_same_place(const Facts *a, const Facts *b);

// NULL if that run is no longer listed.
const Facts *timeline_find(Timeline timeline, uint32_t run_number);

// The commands later than `from`, up to and including `to`. NULL leaves that end open.
Timeline timeline_between(Timeline timeline, const Facts *from, const Facts *to);

// The last build since `from`, up to `to`, that found the output base of `to` cleaned or missing.
const Facts *timeline_find_loss(Timeline timeline, const Facts *from, const Facts *to);

#endif
