// The parts of a prediction. It finds the recorded actions that a command needs, marks those that
// a difference from their last run reaches, and follows changed outputs downstream.
#ifndef BZWHY_PREDICT_OUTLOOK_H
#define BZWHY_PREDICT_OUTLOOK_H

#include "bzwhy/graph/graph.h"
#include "bzwhy/predict/predict.h"

// What is recorded, whatever options the command ends up with.
typedef struct {
    const PredictRequest *request;
    Graph graph;
    bool *needed;         // for each node
    int64_t usual_millis; // for an action whose log has no times, or that was a cache hit
} Record;

// What one set of options and variables would do to it.
typedef struct {
    const Record *record;
    const Build *build;
    const Variables *overrides; // of this process's environment
    bool *reruns, *alters;      // for each node: it runs, and its outputs then differ
    bool moved;                 // the layer at hand has its outputs in another folder of bazel-out
    Variables restore;          // would put the environment back as it was
    Prediction *prediction;
} Outlook;

// The nodes of one layer, and the Build that they last ran in.
typedef struct {
    const Node *first, *end;
    const Run *run;
} Layer;

// needs.c. Fills the record's graph, and `needed`.
void needs_find(Record *record, Prediction *prediction);

// outlook.c. Fills `reruns`, which the caller frees, and the prediction.
void outlook_fill(Outlook *outlook);

// causes.c
PredictedCause cause_of(Prediction *prediction, Prospect prospect, CauseKind kind,
                        BuildChange change);
// Counts the node against the cause, if the command needs it.
void outlook_mark(Outlook *outlook, const Node *node, const PredictedCause *cause, bool alters);
void prediction_add_uncounted(Prediction *prediction, PredictedCause cause);
int64_t node_millis(const Record *record, const Node *node);

static inline bool node_is_needed(const Record *record, const Node *node) {
    return record->needed[node - record->graph.nodes.items];
}

// Each marks what one kind of change reaches.
void options_predict(Outlook *outlook, Layer layer);
void environment_predict(Outlook *outlook, Layer layer);
void cache_predict(Outlook *outlook, Layer layer);

// instead.c. Sets the prediction's `instead`, if a command can be shown to leave nothing to redo.
void instead_find(const Outlook *outlook);

// mentions.c. For each of the layer's sets, whether a file in it mentions one of the words. The
// caller frees that. Past a limit on what it reads, it takes every file to.
bool *mentions_find(const Run *layer, const Strings *words, const char *root);

#endif
