// A Prediction in words.
#ifndef BZWHY_VIEWER_PREDICTION_H
#define BZWHY_VIEWER_PREDICTION_H

#include "bzwhy/base/text.h"
#include "bzwhy/model/commit.h"
#include "bzwhy/predict/predict.h"

typedef struct {
    CauseKind kind;
    const char *title;
    Cost cost;
    bool is_edits; // the report's `files` belong under it
} PredictionRow;

typedef struct {
    const char *path;
    Cost cost;
    FileCommits commits; // their count is 0 if none are known
    const char *credit;  // the same in words, or NULL
} PredictionFile;

// What else may happen, which cannot be counted.
typedef struct {
    CauseKind kind;
    const char *subject; // a file, a target or an option; may be empty
    const char *text;
    bool is_unpriced; // so more may run than `rerun`, or less than `certain`
    Cost cost;        // that it may reach, if that is known
    Strings targets;
} PredictionNote;

// It owns its strings, which are users' text with secrets masked.
typedef struct {
    uint32_t actions;
    Cost certain, likely, rerun;
    int64_t wall_millis, most_wall_millis;
    uint32_t cores;
    bool avoidable, may_hit_cache, only_tests;
    const char *revision; // as the user named it, or NULL
    const char *verdict;  // a sentence
    const char *size;     // the part of it after "re-run"
    const char *range;    // a sentence, or NULL
    const char *culprit;  // a sentence on the costliest of several files, or NULL
    VEC(PredictionRow) rows;
    VEC(PredictionFile) files;
    const char *instead; // a command that would avoid it all, or NULL
    VEC(PredictionNote) notes;
    Arena arena;
} PredictionReport;

typedef struct {
    const Invocation *invocation;
    const char *launcher; // how the user starts a recorded build: "bazel", or "bzwhy bazel"
    const char *revision;
    CommitList commits;
} PredictionContext;

void prediction_report_init(PredictionReport *report, const Prediction *prediction,
                            const PredictionContext *context);
void prediction_report_close(PredictionReport *report);

// What `bzwhy predict` prints, and the warning as a costly build starts. Each appends to `out`.
void view_prediction(const PredictionReport *report, Text *out);
void view_prediction_markdown(const PredictionReport *report, Text *out);
void view_prediction_warning(const PredictionReport *report, Text *out);

#endif
