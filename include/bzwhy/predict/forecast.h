// The parts of a prediction. It finds the recorded actions that a command needs, marks those that
// a difference from their last run reaches, and follows changed outputs downstream.
#ifndef BZWHY_PREDICT_FORECAST_H
#define BZWHY_PREDICT_FORECAST_H

#include "bzwhy/graph/graph.h"
#include "bzwhy/predict/predict.h"
#include "bzwhy/record/call.h"

// A variable to set, or with a NULL value to unset.
typedef struct {
    const char *name, *value;
} Variable;

typedef VEC(Variable) Variables;

// What is recorded, whatever options the command ends up with.
typedef struct {
    const Call *call;
    History *history;
    Pool pool;
    Runs layers;
    Graph graph;
    bool *needed;         // for each node
    int64_t usual_millis; // for an action whose log has no times, or that was a cache hit
} Record;

// What one set of options and variables would do to it.
typedef struct {
    Record *record;
    const Facts *facts;
    const Variables *overrides; // of this process's environment
    bool *reruns, *alters;      // for each node: it runs, and its outputs then differ
    bool moved;                 // the layer at hand has its outputs in another folder of bazel-out
    Variables restore;          // would put the environment back as it was
    Prediction *prediction;
} Outlook;

// The history must be locked, and is released. The job must have been described.
bool forecast(const Call *call, History *history, Job *job, Prediction *prediction, Error *error);

// Fills the record's graph, and `needed`.
void forecast_needs(Record *record, const Facts *now, Prediction *prediction);

// Fills `prediction` for one variant of the command.
void forecast_outlook(Outlook *outlook);
void outlook_close(Outlook *outlook);

// Counts a needed node against the reason with this title.
void outlook_mark(Outlook *outlook, size_t node, CauseKind kind, const char *title, bool alters);
__attribute__((format(printf, 2, 3))) void outlook_note(Outlook *outlook, const char *format, ...);

// Each looks at the nodes from `first` to before `end`, which are those of one layer.
void forecast_options(Outlook *outlook, size_t first, size_t end);
void forecast_environment(Outlook *outlook, size_t first, size_t end);
void forecast_cache(Outlook *outlook, size_t first, size_t end);

bool forecast_names_cache(const Option *option);
bool forecast_uses_cache(const Facts *facts);

// Sets the prediction's `instead`, if a command can be shown to leave nothing to redo.
void forecast_instead(const Outlook *outlook);

// For each of the layer's sets, whether a file in it mentions one of the words. The caller frees
// that. Past a limit on what it reads, it takes every file to.
bool *forecast_find_mentions(const Run *layer, const Strings *words, const char *root);

#endif
