// The parts of a prediction. It finds the recorded actions that a command needs, marks those that
// a difference from their last run reaches, and follows changed outputs downstream.
#ifndef BZWHY_PREDICT_OUTLOOK_H
#define BZWHY_PREDICT_OUTLOOK_H

#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/graph/graph.h"
#include "bzwhy/graph/impact.h"
#include "bzwhy/predict/predict.h"

// A file that some recorded action read in another version than it would find now.
typedef struct {
    Id path;
    List versions;     // among the graph's files: those that are out of date
    int64_t changed;   // when, at the latest; 0 if it has yet to, or is generated
    uint32_t producer; // + 1, if it is generated
    bool unsure;       // it was written, and we cannot compare its contents
    bool removed;
} StaleFile;

typedef VEC(StaleFile) StaleFiles;

// The recorded actions that have one of the graph's files among their inputs, by their builds.
typedef struct {
    uint32_t first, last; // Builds' numbers
    bool any;
} Readers;

static inline void readers_add(Readers *to, Readers from) {
    if (!from.any)
        return;
    to->first = to->any && to->first < from.first ? to->first : from.first;
    to->last = to->last > from.last ? to->last : from.last;
    to->any = true;
}

typedef struct {
    Readers own;      // of a node's outputs
    Readers siblings; // if it is a compile: of all its target's objects
} ObjectUse;

// What is recorded, whatever options the command ends up with.
typedef struct {
    const PredictRequest *request;
    Graph graph;
    Readers *readers;       // for each of the graph's files
    ObjectUse *object_uses; // for each node
    // The last build to leave the command's targets up to date in these folders, or NULL.
    const Build *settled;
    // The oldest of the builds that last read each target's definitions, and when it began.
    const Build *checker;
    int64_t checked;
    StaleFiles stale;
    bool *passed_over;    // for each file: it was out of date for `settled` already
    bool *ghosts;         // for each node: the action no longer exists
    bool *needed;         // for each node
    int64_t *millis;      // for each node: its time, or -1 if it is not needed
    int64_t usual_millis; // for an action whose log has no times, or that was a cache hit
    Arena arena;
} Record;

// What one set of options and variables would do to it.
typedef struct {
    const Record *record;
    const Build *build;
    const Variables *overrides; // of this process's environment
    bool *reruns, *alters;      // for each node: it runs, and its outputs then differ
    bool *certain, *likely;     // some of `reruns`
    bool is_trial;              // of other options, so what none can avoid is left out
    bool moved;                 // the layer at hand has its outputs in another folder of bazel-out
    Variables restore;          // would put the environment back as it was
    Prediction *prediction;
} Outlook;

// The nodes of one layer, and the Build that they last ran in.
typedef struct {
    const Node *first, *end;
    const Run *run;
    const Build *options; // a later Build if they are known to have been up to date for that
} Layer;

// An action's own last run is the best guide. Failing that, its run under another compilation
// mode or in another output base at least shows that it is needed, and what it costs.
typedef enum { OWN_DIRECTORY, OTHER_DIRECTORY, OTHER_BASE, DISTANCE_COUNT } Distance;

// record.c. The steps that make a Record, each of which has a file below.
void record_init(Record *record, const PredictRequest *request, Prediction *prediction);
void record_close(Record *record);

// past_builds.c
Distance distance_of(const Build *then, const Build *now);
bool moves_outputs(const Build *then, const Build *now);
// The one whose actions took longest, or NULL.
const Build *past_largest(Timeline timeline);
// NULL if that build is no longer listed.
const PastCommand *past_command(const Record *record, uint32_t number);
TargetPattern past_pattern(const PredictRequest *request, const char *target, Arena *arena);
// Sets `settled`, `checker` and `checked`.
void past_find_settled(Record *record);
// Whether a build of that target has ever finished in this mode, so that all its actions are known.
bool past_has_finished(const Record *record, const char *target);
// When the node's output was written, if that was by a build that is not on record; else 0.
int64_t past_unrecorded_run(const Record *record, const Node *node, const char *execroot);

// stale.c. Fills `readers`, `stale` and `passed_over`.
void stale_find(Record *record);

// objects.c. Fills `object_uses`.
void objects_find_uses(Record *record);
// Whether nothing uses the node's object, and its target's others have been linked since.
bool object_is_orphan(const Record *record, size_t node);

// ghosts.c. Fills `ghosts`.
void ghosts_find(Record *record);

// Takes from `certain` and `likely` the actions that may no longer exist.
void ghosts_doubt(Outlook *outlook);

// needs.c. Fills `needed`.
void needs_find(Record *record, Prediction *prediction);

// outlook.c. Marks what the options, the environment and the output base re-run.
void outlook_fill(Outlook *outlook);
// Adds to the marked tests the spawns that write their test.xml, which are of the same action.
void outlook_follow_tests(const Record *record, bool *nodes);
Cost outlook_cost(const Outlook *outlook, const bool *nodes);
void outlook_close(Outlook *outlook);

// What spreading the stale files needs. It is made on another core, if there are any such files.
typedef struct {
    const Record *record;
    Includes includes;
    Impact impact;
    Task making;
} EditsGraph;

// edits.c. Reads the action cache.
void edits_open(EditsGraph *edits, const Record *record);
// Nothing may add to the pool from here until edits_predict returns.
void edits_prepare(EditsGraph *edits);

// These add to the Outlook: for the stale files, for what defines the targets, and for
// repositories. The first closes `edits`.
void edits_predict(Outlook *outlook, EditsGraph *edits);
void unpriced_predict(Outlook *outlook);
void repository_variables_predict(Outlook *outlook);

// stops.c. For each of the graph's files, whether it is likely to come out the same after an edit.
// The caller frees that.
bool *stops_learn(const Record *record);

// wall_time.c
void wall_time_predict(const Outlook *outlook);

// causes.c
PredictedCause cause_of(Prediction *prediction, Prospect prospect, CauseKind kind,
                        BuildChange change);
// Counts the node against the cause, if the command needs it.
void outlook_mark(Outlook *outlook, const Node *node, const PredictedCause *cause, bool alters);
void prediction_add_uncounted(Prediction *prediction, PredictedCause cause);
int64_t node_millis(const Record *record, const Node *node);

// Whether the actions are known from an action cache alone, without digests, and with few inputs.
static inline bool record_is_partial(const Record *record) {
    return record->graph.runs.items->run->lacks & LACKS_INPUTS;
}

static inline bool node_is_needed(const Record *record, const Node *node) {
    return record->needed[node - record->graph.nodes.items];
}

// Each marks what one kind of change reaches.
void options_predict(Outlook *outlook, Layer layer);
void environment_predict(Outlook *outlook, Layer layer);
void cache_predict(Outlook *outlook, Layer layer);
void coverage_predict(Outlook *outlook, Layer layer);
void lost_outputs_predict(Outlook *outlook, Layer layer);

// instead.c. Sets the prediction's `instead`, if a command can be shown to leave nothing to redo.
void instead_find(const Outlook *outlook);

// mentions.c. For each of the layer's sets, whether a file in it mentions one of the words. The
// caller frees that. Past a limit on what it reads, it takes every file to.
bool *mentions_find(const Run *layer, const Strings *words, const char *root);

#endif
