// Lays a build's actions out in time.
#ifndef BZWHY_GRAPH_SCHEDULE_H
#define BZWHY_GRAPH_SCHEDULE_H

#include "bzwhy/model/explanation.h"

// Fills the explanation's schedule, from its actions.
void schedule_actions(Explanation *explanation);

#endif
