// What a Bazel command would run again, from its options, the environment, the workspace's files
// and the last run of each action: the changes and the graph that explain a build, run forwards.
// It starts no build and no analysis, so of an edit to a BUILD file it knows only how far that may
// reach.
#ifndef BZWHY_PREDICT_PREDICT_H
#define BZWHY_PREDICT_PREDICT_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/base/text.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/model/change.h"
#include "bzwhy/model/run.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/predict/definitions.h"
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
    PREDICTED_COVERAGE_ON,
    PREDICTED_COVERAGE_OFF,
    PREDICTED_FAILED_BEFORE,
    PREDICTED_NOT_HELD, // by the cache
    PREDICTED_OUTPUT_DELETED,
    PREDICTED_EDITS,     // the prediction's `files`
    PREDICTED_LEFT_OVER, // an input was rebuilt by a build that did not go on to this action
    // What else may happen, which cannot be counted.
    UNCOUNTED_OPTION,
    UNCOUNTED_OTHER_OPTIONS, // than those of the published build
    UNCOUNTED_BAZEL,
    UNCOUNTED_REPLACED_COMPILER,
    UNCOUNTED_TARGET_WITHOUT_ACTION,
    UNCOUNTED_TARGET_NEVER_BUILT,
    UNCOUNTED_TARGET_UNFINISHED,
    UNCOUNTED_STOPS_EARLY,
    UNCOUNTED_COVERAGE,
    UNCOUNTED_UNRECORDED, // the actions are known only from the output base
    UNCOUNTED_REFETCH,    // its changes are a variable, and a repository that reads it
    // These name a file.
    UNCOUNTED_DEFINITION,
    UNCOUNTED_GLOBBED_FILE,
    UNCOUNTED_NAMED_FILE, // no action reads it, but a definition or the status command names it
    UNCOUNTED_REMOVED_FILE,
} Prospect;

// Whether it leaves the range of a prediction open.
static inline bool prospect_is_unpriced(Prospect prospect) {
    return prospect >= UNCOUNTED_OPTION && prospect != UNCOUNTED_REPLACED_COMPILER &&
           prospect != UNCOUNTED_STOPS_EARLY;
}

typedef struct {
    Prospect prospect;
    CauseKind kind;
    BuildChanges changes;
    Cost cost;       // the actions that it changes itself; for files, all that it may reach
    Strings targets; // that a file may reach, the nearest first
} PredictedCause;

typedef VEC(PredictedCause) PredictedCauses;

typedef struct {
    const char *path;
    Cost cost; // with everything downstream, so the files' costs overlap
} PredictedFile;

// It points into its request. Its lists live in its arena.
typedef struct {
    uint32_t actions; // that the command needs, of those on record
    // An action whose outputs come out the same stops the spread, so these are a range.
    Cost certain, likely, rerun;
    int64_t wall_millis, most_wall_millis; // of `likely` and `rerun`; 0 if unknown
    uint32_t cores;                        // that those times are for
    bool only_tests;                       // are likely to run
    VEC(PredictedFile) files;              // edited sources, costliest first
    const char *built_commit;              // at which the targets were last built, or NULL
    PredictedCauses causes;                // costliest first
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

// What the history knows of a command in the timeline, besides its Build.
typedef struct {
    int64_t started, finished; // milliseconds since 1970
    bool is_same;              // as this one, and from the same directory
} PastCommand;

// A file that a commit has otherwise than the one that is checked out.
typedef struct {
    const char *path;
    const char *version; // for `load`
    bool added, removed;
} RevisedFile;

// Prices a commit in place of the one that is checked out.
typedef struct {
    VEC(RevisedFile) files;
    bool alone; // take all else to be built, as for a pull request
    bool (*load)(void *context, const RevisedFile *file, Text *contents);
    void *context;
} Revision;

typedef struct {
    const char *const *arguments; // after "bazel"
    const Surroundings *surroundings;
    const Invocation *invocation;
    const Build *build; // as it would begin

    const Runs *layers; // together they hold each action's last run; at least one
    Timeline timeline;
    const PastCommand *commands;    // one for each in the timeline
    const Definitions *definitions; // up to date
    const Revision *revision;       // or NULL
    Refetches refetches;            // see repositories_outdated
    bool is_fresh; // the machine has only a cache, which lacks the spawns that are `evicted`
    const ShellMarks *marks;
    Secrets *secrets; // seals as the layers and the timeline were sealed
    // Appends the Run of a build in the timeline, on the layers' pool, if that is still kept.
    void (*load)(void *context, const Build *build, Runs *runs);
    void *context;
} PredictRequest;

void predict(const PredictRequest *request, Prediction *prediction);
void prediction_close(Prediction *prediction);

#endif
