// When a build's actions ran, side by side, and the chain of them that no number of cores could
// have shortened.
#ifndef BZWHY_GRAPH_SCHEDULE_H
#define BZWHY_GRAPH_SCHEDULE_H

#include "bzwhy/model/report.h"

typedef struct {
    int64_t start_millis, millis; // from the first action's start to the last one's end
    uint32_t lanes;               // 0 if the evidence has no start times
    Indexes lane_by_action;       // from 1; 0 without a start time. A lane's actions never overlap.
    // The slowest sequence of actions that ran, in which each needs the one before it.
    Indexes chain;
    int64_t chain_millis;
} Schedule;

void schedule_init(Schedule *schedule, const Report *report);
void schedule_close(Schedule *schedule);

// Whether the evidence says when this action ran.
static inline bool schedule_has_start(const Report *report, const Action *action) {
    return report->timed && action->spawn->start_millis > 0 && action->spawn->millis >= 0;
}

#endif
