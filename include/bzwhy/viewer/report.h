// A Report is an Explanation in words, ready to draw, so that all viewers tell the same story.
// Its strings are users' text, with secrets masked but nothing escaped.
#ifndef BZWHY_VIEWER_REPORT_H
#define BZWHY_VIEWER_REPORT_H

#include "bzwhy/model/explanation.h"

// `before` is NULL for something added, and `after` for something removed.
typedef struct {
    const char *name, *before, *after;
} ChangeRow;

typedef struct {
    const char *name;
    Cost cost;
} CostRow;

typedef struct {
    const char *text; // NULL if there is none
    Strings bazelrc;  // lines to paste
    // Against another machine's builds: who must apply it, and what that gains. Else NULL.
    const char *side;
    uint32_t hits;
} Fix;

typedef struct {
    const Diagnosis *diagnosis;
    const char *subject; // only the thing to blame
    const char *title;
    VEC(ChangeRow) changes;
    bool changes_told;   // the title, details and shares already say what `changes` holds
    Strings details;     // sentences, the most useful first
    VEC(CostRow) shares; // costliest first
    Strings example;     // a chain of short names, from the change to a final target
    Fix fix;
} Cause;

typedef struct {
    const char *kind; // "partial", "stale_hits", ...
    const char *text;
} Notice;

// What an earlier report called a cause. Later ones quote it, where that cause reaches them.
typedef struct {
    uint32_t build; // its number
    uint64_t fingerprint;
    const char *subject, *title;
} Headline;

typedef VEC(Headline) Headlines;

// Its lists live in its arena.
typedef struct {
    const Explanation *found; // borrowed
    const char *timing;       // the wall time and where it went; NULL if that is unknown
    const char *verdict;
    VEC(Cause) causes; // one for each diagnosis
    VEC(Notice) warnings;
    Arena arena;
} Report;

// `headlines` are oldest first, and may be NULL.
void report_init(Report *report, const Explanation *explanation, const Headlines *headlines);
void report_close(Report *report);

// The time that a cause is shown with: its wall time where that is known, and else that of its
// actions. 0 if there is neither.
int64_t report_millis(const Report *report, const Cause *cause);
// What part of the build that is, from 0 to 1. Without times, actions are counted.
double report_share(const Report *report, const Cause *cause);

#endif
