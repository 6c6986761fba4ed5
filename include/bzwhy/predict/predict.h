// What a Bazel command would run again, from its options and environment and the last run of each
// action: the changes and the graph that explain a build, run forwards. It starts no build and no
// analysis, so it cannot see edits to sources or BUILD files.
#ifndef BZWHY_PREDICT_PREDICT_H
#define BZWHY_PREDICT_PREDICT_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/model/change.h"
#include "bzwhy/model/run.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/predict/shell.h"

typedef enum {
    PREDICTED_CONTAINER_ONLY,
    PREDICTED_OTHER_USER,
    PREDICTED_OTHER_BASE,
    PREDICTED_BASE_GONE,
    PREDICTED_BASE_EMPTIED,
    PREDICTED_BAZEL,
    PREDICTED_OPTION, // its changes are all to one setting
    PREDICTED_SHELL_VARIABLE,
    PREDICTED_OPTION_VARIABLE,
    PREDICTED_COMPILER,
    PREDICTED_CACHE_ON,
    PREDICTED_CACHE_OFF,
    PREDICTED_UNCACHED_TESTS,
    // What else may happen, which cannot be counted.
    UNCOUNTED_OPTION,
    UNCOUNTED_BAZEL,
    UNCOUNTED_REPLACED_COMPILER,
    UNCOUNTED_TARGET_WITHOUT_ACTION,
    UNCOUNTED_TARGET_NEVER_BUILT,
    UNCOUNTED_STOPS_EARLY,
} Prospect;

typedef struct {
    Prospect prospect;
    CauseKind kind;
    BuildChanges changes;
    Cost cost; // the actions that it changes itself
} PredictedCause;

typedef VEC(PredictedCause) PredictedCauses;

// It points into its request. Its lists live in its arena.
typedef struct {
    uint32_t actions; // that the command needs, of those on record
    Cost rerun;
    int64_t wall_millis;    // at the pace of earlier builds; 0 if unknown
    PredictedCauses causes; // costliest first
    PredictedCauses uncounted;
    bool avoidable;     // the results are still there, for another command
    bool may_hit_cache; // a cache is in use, and has seen these options before
    // A command that would leave nothing to redo, if it has any words.
    struct {
        Variables variables; // to set, or with a NULL value to unset
        Strings words;       // after "bazel", up to the targets
    } instead;
    Arena arena;
} Prediction;

typedef struct {
    const char *const *arguments; // after "bazel"
    const Surroundings *surroundings;
    const Invocation *invocation;
    const Build *build; // as it would begin

    const Runs *layers; // together they hold each action's last run; at least one
    Timeline timeline;
    const ShellMarks *marks;
    Secrets *secrets; // seals as the layers and the timeline were sealed
    // Appends the Run of a build in the timeline, on the layers' pool, if that is still kept.
    void (*load)(void *context, const Build *build, Runs *runs);
    void *context;
} PredictRequest;

void predict(const PredictRequest *request, Prediction *prediction);
void prediction_close(Prediction *prediction);

#endif
