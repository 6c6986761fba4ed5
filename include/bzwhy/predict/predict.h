// What a Bazel command would run again, from its options and environment and the last run of each
// action. It starts no build and no analysis, so it cannot see edits to sources or BUILD files.
#ifndef BZWHY_PREDICT_PREDICT_H
#define BZWHY_PREDICT_PREDICT_H

#include "bzwhy/model/report.h"

typedef struct {
    CauseKind kind;
    const char *title;
    Cost cost; // the actions that it changes itself
} Reason;

// Its strings are users' text, with secrets masked.
typedef struct {
    uint32_t actions; // that the command needs, of those on record
    Cost rerun;
    int64_t wall_millis; // at the pace of earlier builds; 0 if unknown
    VEC(Reason) reasons; // costliest first
    const char *instead; // a command that would avoid it all, or NULL
    Strings notes;       // what else may happen, which cannot be counted
    bool avoidable;      // the results are still there, for another command
    bool may_hit_cache;  // a cache is in use, and has seen these options before
    Arena arena;
} Prediction;

// `arguments` follow "bazel". Close the prediction either way.
bool predict(const char *const *arguments, size_t count, Prediction *prediction, Error *error);
void prediction_close(Prediction *prediction);

#endif
