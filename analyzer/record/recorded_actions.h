// What a prediction needs of a history, loaded.
#ifndef BZWHY_RECORD_RECORDED_ACTIONS_H
#define BZWHY_RECORD_RECORDED_ACTIONS_H

#include "bzwhy/history/archive.h"
#include "bzwhy/predict/predict.h"

typedef struct {
    History *history;
    Pool pool, definitions_pool;
    Runs layers;
    Definitions definitions;
    VEC(PastCommand) commands;
} RecordedActions;

// The history must be locked, and is released. Fills in the request what is not about the command,
// whose `signature` is that of an entry. It must not move. Close it either way.
bool recorded_actions_open(RecordedActions *recorded, History *history, uint64_t signature,
                           PredictRequest *request, Error *error);
void recorded_actions_close(RecordedActions *recorded);

#endif
