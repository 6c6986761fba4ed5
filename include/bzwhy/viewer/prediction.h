// A Prediction in words.
#ifndef BZWHY_VIEWER_PREDICTION_H
#define BZWHY_VIEWER_PREDICTION_H

#include "bzwhy/base/text.h"
#include "bzwhy/predict/predict.h"

typedef struct {
    CauseKind kind;
    const char *title;
    Cost cost;
} PredictionRow;

// It owns its strings, which are users' text with secrets masked.
typedef struct {
    uint32_t actions;
    Cost rerun;
    int64_t wall_millis;
    bool avoidable, may_hit_cache;
    VEC(PredictionRow) rows;
    const char *instead; // a command that would avoid it all, or NULL
    Strings notes;       // what else may happen, which cannot be counted
    Arena arena;
} PredictionReport;

// `launcher` is how the user starts a recorded build: "bazel", or "bzwhy bazel".
void prediction_report_init(PredictionReport *report, const Prediction *prediction,
                            const Invocation *invocation, const char *launcher);
void prediction_report_close(PredictionReport *report);

// What `bzwhy predict` prints, and the warning as a costly build starts. Each appends to `out`.
void view_prediction(const PredictionReport *report, Text *out);
void view_prediction_warning(const PredictionReport *report, Text *out);

#endif
