// The state of one explanation, shared by the steps in this folder. explain.c lists the steps.
//
// A finding is one thing that changed, such as one flag or one file. Findings are grouped into
// causes, of which there are at most 64, so that the causes of a spawn are the bits of one word
// and spreading them through the whole build is a single pass.
#ifndef BZWHY_INQUIRY_H
#define BZWHY_INQUIRY_H

#include "bzwhy/base/secrets.h"
#include "bzwhy/cause/explain.h"
#include "bzwhy/diff/diff.h"

enum { MOST_CAUSES = 64 };

typedef struct {
    CauseKind kind;
    Difference what;
    uint32_t spawn;  // the first spawn that has it
    uint32_t spawns; // how many have it as a difference of their own; 0 for an input
    uint64_t scope;  // a hash of which those are
    uint32_t cause;  // index into the report's causes
} Finding;

// How readily an input change is blamed. All but the first are often bystanders, and count only
// for a spawn that nothing better explains.
typedef enum { WEIGHT_STRONG, WEIGHT_PARAMS, WEIGHT_WEAK, WEIGHT_VOLATILE, WEIGHT_COUNT } Weight;

// An input change is a finding, or the effect of a spawn. Either or both are ABSENT.
typedef struct {
    uint32_t finding, producer;
    Weight weight;
} Link;

typedef struct {
    List findings;    // its own
    unsigned weights; // a bit for each Weight of input change that counts for it
    uint32_t follows; // the spawn that it always runs after, or ABSENT
} Blame;

// The causes that began at a spawn, and those together with all that reached it.
typedef struct {
    uint64_t direct, total;
} Reach;

// Reach for the changes in a delta, by Weight.
typedef struct {
    uint64_t direct[WEIGHT_COUNT], upstream;
} DeltaReach;

typedef struct {
    const Run *after;
    const Run *before; // the Run just before, or NULL
    const ExplainOptions *options;
    Secrets *secrets; // NULL with --show-secrets; mask any text that is not from a Run
    Diff *diff;
    Report *report;
    bool uses_cache; // a disk or remote cache was in use
    VEC(Finding) findings;
    Link *links;   // for each input change
    Blame *blames; // for each spawn
    Indexes order; // spawns, then deltas numbered after them: upstream first
    Reach *reach;  // for each spawn, as of the last inquiry_tally
    DeltaReach *delta_reach;
} Inquiry;

static inline uint64_t cause_bit(const Inquiry *inquiry, const Cause *cause) {
    return UINT64_C(1) << (cause - inquiry->report->causes.items);
}

// Whether the kind says that nothing changed, and only the earlier result was not at hand.
static inline bool cause_is_lost_result(CauseKind kind) {
    return kind == CAUSE_SAME_KEY || kind == CAUSE_NOT_CACHEABLE || kind == CAUSE_EVICTED ||
           kind == CAUSE_OUTPUT_BASE;
}

// Clears the lowest bit of `*bits`, which must not be 0, and returns its number.
static inline uint32_t bits_take(uint64_t *bits) {
    uint32_t lowest = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

// spread.c
void inquiry_order(Inquiry *inquiry);
// Fills `reach`, for each spawn, from one word for each finding.
void inquiry_spread(Inquiry *inquiry, const uint64_t *bits_by_finding, Reach *reach);
// Brings `reach` and the causes' costs up to date with the findings' `cause` fields.
void inquiry_tally(Inquiry *inquiry);

// inquiry.c. Causes never move until the last step. After changing findings, call inquiry_tally.
// NULL if there are MOST_CAUSES already. Where AFTER has no spawns, one needs only a title.
Cause *inquiry_add_cause(Inquiry *inquiry, CauseKind kind);
// Gives the findings of `from` to `into`, and drops `from`.
void inquiry_merge(Inquiry *inquiry, Cause *from, Cause *into);
// Forgets the title, details and fix, for a step that knows better.
void inquiry_reset_cause(Cause *cause, CauseKind kind);
__attribute__((format(printf, 3, 4))) void inquiry_warn(Inquiry *inquiry, const char *kind,
                                                        const char *format, ...);
// Whether the Bazel that wrote AFTER is known to be at least `version`, such as 704.
bool inquiry_bazel_at_least(const Inquiry *inquiry, int version);

// The steps that every explanation takes.
void findings_collect(Inquiry *inquiry);
void findings_group(Inquiry *inquiry);
void causes_fold(Inquiry *inquiry);
void causes_describe(Inquiry *inquiry);
void causes_rank(Inquiry *inquiry);
void actions_trace(Inquiry *inquiry);
void report_summarise(Inquiry *inquiry);

#endif
