// The actions of an output base that no recorded build has used. Its action cache names every
// output and the headers that each compile read, but no other input, and no digest or duration.
#ifndef BZWHY_RECORD_BASE_ACTIONS_H
#define BZWHY_RECORD_BASE_ACTIONS_H

#include "bzwhy/model/run.h"
#include "bzwhy/model/timeline.h"

// Appends a layer for each compilation mode, with the last build in the timeline that had it.
void base_actions_load(Timeline timeline, const char *output_base, Pool *pool, Runs *layers);

#endif
