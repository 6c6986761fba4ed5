// An Explanation is the engine's whole answer about one build. Every decision has been made, and
// no sentence: viewer/words/ turns it into a Report.
#ifndef BZWHY_MODEL_EXPLANATION_H
#define BZWHY_MODEL_EXPLANATION_H

#include "bzwhy/model/diagnosis.h"
#include "bzwhy/model/timeline.h"

#define NO_ACTION UINT32_MAX

// One spawn of AFTER. Actions have the indexes of their spawns.
typedef struct {
    const Spawn *spawn;
    const Spawn *baseline; // NULL if no earlier run has it
    const Run *baseline_run;
    bool reran;
    bool same_outputs;
    bool builds_tool;
    bool selected; // matches --target
    // Indexes into the diagnoses, ascending, so the first is the costliest. Empty for a cache hit
    // that no re-run depends on.
    List causes;
    // The action that passed the first cause on to this one, or NO_ACTION where it began here,
    // and the changed input it came through, or 0.
    uint32_t upstream;
    Id through;
} Action;

// The positions of the arguments that only the baseline has, and that only the spawn has.
typedef struct {
    List removed, added;
} ArgumentEdits;

// When the actions ran, side by side, and the chain that no number of cores could have shortened.
typedef struct {
    int64_t start_millis, millis; // from the first action's start to the last one's end
    uint32_t lanes;               // 0 if the evidence has no start times
    List lane_by_action;          // from 1; 0 without a start time. A lane's actions never overlap.
    List chain; // the slowest sequence of actions that ran, each needing the one before
    int64_t chain_millis;
} Schedule;

// What kept the actions from finishing sooner, where they took most of the time.
typedef enum { LIMIT_UNKNOWN, LIMIT_CHAIN, LIMIT_CORES } Limit;

// The time from typing the command to its end.
typedef struct {
    bool known;
    bool divided; // into `phases`, which then add up to it
    int64_t millis, phases[PHASE_COUNT];
    Limit limit;
    int64_t chain_millis; // with a `limit`
} Wall;

// What the evidence lets the first line say.
typedef enum {
    OUTCOME_ACTIONS,
    OUTCOME_TWO_KEYS,      // one entry of a cache against another
    OUTCOME_NO_MISSES,     // a cache gained no entry
    OUTCOME_EVENTS_ONLY,   // there are no spawns
    OUTCOME_ANALYSIS_ONLY, // nothing ran, but the analysis cache was dropped
    OUTCOME_SAME_RESULTS,  // actions ran, and left the action cache as it was
    OUTCOME_SAME_ENTRIES,  // the action cache is as it was, and whether anything ran is unknown
} Outcome;

typedef enum {
    WARNING_OTHER_OUTPUT_BASE,
    WARNING_MISSES_ONLY,
    WARNING_STALE_RESULTS,  // build: has the new compiler; count
    WARNING_UNREPRODUCIBLE, // changes: the outputs
    WARNING_CACHE_FAILED,   // build
    WARNING_NATIVE_CODE,
    WARNING_GAP,            // build
    WARNING_PARTIAL,        // run
    WARNING_FAILED_ACTIONS, // actions
    WARNING_FAILED_TESTS,   // actions
    WARNING_FLAKY_TESTS,    // actions: the attempts that failed before one passed; cost
    WARNING_WRONG_ORDER,
    WARNING_SAME_BUILD,
    WARNING_RECONSTRUCTED,
    WARNING_RUNNING, // words: a command that avoids it; changes: the variables to set back for that
} WarningKind;

// A finding that costs no re-run.
typedef struct {
    WarningKind kind;
    const Run *run;
    const Build *build;
    uint32_t count;
    Indexes actions;
    Cost cost;
    BuildChanges changes;
    Strings words;
} Warning;

typedef struct {
    const Run *runs; // borrowed, oldest first
    size_t run_count;
    const Run *after;  // the last
    const Run *before; // the one before it, or NULL
    Timeline timeline;
    const char *target; // the --target pattern, or NULL
    struct Diff *diff;

    Outcome outcome;
    bool timed;
    bool uses_cache; // a disk or remote cache
    uint32_t cache_hits;
    Cost reran;
    Wall wall;
    VEC(Diagnosis) diagnoses; // costliest first
    VEC(Action) actions;
    VEC(Warning) warnings;

    // Only where ExplainOptions asks for detail.
    Schedule schedule;
    ArgumentEdits *edits; // for each action

    Arena arena;
} Explanation;

#endif
