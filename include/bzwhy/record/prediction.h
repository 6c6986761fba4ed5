// Predicts a command, and ranks files, from the history of the current workspace.
#ifndef BZWHY_RECORD_PREDICTION_H
#define BZWHY_RECORD_PREDICTION_H

#include "bzwhy/record/call.h"
#include "bzwhy/viewer/prediction.h"

// `arguments` follow "bazel". `revision` and `against` are what --rev and --against name, or NULL.
// Close the report either way.
bool prediction_for_command(const char *const *arguments, size_t count, const char *revision,
                            const char *against, PredictionReport *report, Error *error);

// For a fresh machine with the cache of the builds that are published under `name`.
bool prediction_against(const Call *call, const char *name, const char *revision,
                        PredictionReport *report, Error *error);

// The same for a job that has been described, without asking git. The history must be locked, and
// is released.
bool prediction_for_job(const Call *call, History *history, Job *job, PredictionReport *report,
                        Error *error);

// Whether a build that is starting deserves a warning, if rebuilds of that length do.
bool prediction_is_alarming(const PredictionReport *report, int64_t costly_millis);

#endif
