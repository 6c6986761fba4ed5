// A Report is the engine's answer, ready to draw: every decision and sentence is made by cause/,
// so that all viewers tell the same story. Its strings are users' text, with secrets masked but
// nothing escaped.
#ifndef BZWHY_MODEL_REPORT_H
#define BZWHY_MODEL_REPORT_H

#include "bzwhy/base/files.h"
#include "bzwhy/model/run.h"

typedef enum {
    CAUSE_FLAG,
    CAUSE_ENV,
    CAUSE_SOURCE,
    CAUSE_TOOLCHAIN,
    CAUSE_CONFIGURATION,
    CAUSE_PLATFORM,
    CAUSE_PARAM_FILE,
    CAUSE_STAMP,
    CAUSE_GENERATED,
    CAUSE_NEW_TARGET,
    CAUSE_NOT_CACHEABLE,
    CAUSE_NONDETERMINISTIC,
    CAUSE_SAME_KEY,
    CAUSE_NO_BASELINE,
    CAUSE_OUTPUT_BASE,
    CAUSE_BAZEL_VERSION,
    CAUSE_EVICTED,
    CAUSE_INPUTS,
    CAUSE_UNKNOWN,
    CAUSE_KIND_COUNT
} CauseKind;

#define NO_ACTION UINT32_MAX

// Spawns that ran, and their time. Cache hits cost nothing.
typedef struct {
    uint32_t spawns;
    int64_t millis;
} Cost;

// `before` is NULL for something added, and `after` for something removed.
typedef struct {
    const char *name, *before, *after;
} Change;

// The part of a cause's cost that one file, directory or package accounts for.
typedef struct {
    const char *name;
    Cost cost;
} Share;

typedef struct {
    const char *text;
    Strings bazelrc; // lines to paste, quoted for an rc file
} Fix;

typedef struct {
    CauseKind kind;
    const char *subject; // only the thing to blame
    const char *title;
    VEC(Change) changes;
    bool changes_told; // the title, details and shares already say what `changes` holds
    Strings details;   // sentences, the most useful first
    VEC(Share) shares; // costliest first
    Strings example;   // a chain of short names, from the change to a final target
    Fix fix;
    Cost total;  // with everything downstream
    Cost direct; // the spawns it changed itself
    Cost sole;   // what removing this cause alone would save
    Cost wasted; // ran, and wrote the same outputs as before
    Cost tools;  // built tools for the build itself
} Cause;

// One spawn of AFTER. Actions have the indexes of their spawns.
typedef struct {
    const Spawn *spawn;
    const Spawn *baseline; // NULL if no earlier run has it
    const Run *baseline_run;
    bool reran;
    bool same_outputs;
    bool builds_tool;
    bool selected; // matches --target
    // Indexes into the report's causes, ascending, so the first is the costliest. Empty for a
    // cache hit that no re-run depends on.
    List causes;
    // The action that passed the first cause on to this one, or NO_ACTION where it began here,
    // and the changed input it came through, or 0.
    uint32_t upstream;
    Id through;
} Action;

typedef struct {
    const char *kind; // "partial", "stale_hits", ...
    const char *text;
} Warning;

typedef struct {
    const Run *runs; // borrowed, oldest first; the last is AFTER
    size_t run_count;
    struct Diff *diff; // for viewers that show one action's differences; see diff.h
    const char *verdict;
    const char *target; // the --target pattern, or NULL
    uint32_t cache_hits;
    Cost reran;
    bool timed;
    VEC(Cause) causes; // costliest first
    VEC(Action) actions;
    VEC(Warning) warnings;
    Arena arena;
} Report;

static inline void cost_add(Cost *cost, const Spawn *spawn) {
    cost->spawns++;
    cost->millis += spawn->millis;
}

// Costlier first: by time, then by count.
static inline int cost_compare(Cost a, Cost b) {
    return a.millis != b.millis ? COMPARE(b.millis, a.millis) : COMPARE(b.spawns, a.spawns);
}

void cause_close(Cause *cause);
const char *cause_kind_name(CauseKind kind);
bool cause_kind_parse(Str name, CauseKind *kind);

static inline const Run *report_after(const Report *report) {
    return &report->runs[report->run_count - 1];
}

#endif
