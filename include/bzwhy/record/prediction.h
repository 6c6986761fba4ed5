// Predicts a command from the history of the current workspace.
#ifndef BZWHY_RECORD_PREDICTION_H
#define BZWHY_RECORD_PREDICTION_H

#include "bzwhy/record/call.h"
#include "bzwhy/viewer/prediction.h"

// `arguments` follow "bazel". Close the report either way.
bool prediction_for_command(const char *const *arguments, size_t count, PredictionReport *report,
                            Error *error);

// The same for a job that has been described. The history must be locked, and is released.
bool prediction_for_job(const Call *call, History *history, Job *job, PredictionReport *report,
                        Error *error);

#endif
