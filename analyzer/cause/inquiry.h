// The state of one explanation, shared by the steps in this folder. explain.c lists the steps.
//
// A finding is one thing that changed, such as one flag or one file. Findings are gathered into
// groups, of which there are at most 64, so that the groups of a spawn are the bits of one word
// and spreading them through the whole build is a single pass. Each group then gets a Diagnosis.
#ifndef BZWHY_CAUSE_INQUIRY_H
#define BZWHY_CAUSE_INQUIRY_H

#include "bzwhy/base/bits.h"
#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/version.h"
#include "bzwhy/cause/explain.h"
#include "bzwhy/diff/diff.h"
#include "bzwhy/rules/coverage.h"
#include "bzwhy/rules/rule_set.h"

enum { MOST_GROUPS = 64 };

typedef struct {
    CauseKind kind;
    Difference what;
    uint32_t spawn;  // the first spawn that has it
    uint32_t spawns; // how many have it as a difference of their own; 0 for an input
    uint64_t scope;  // a hash of which those are
    uint32_t group;
    uint32_t update;         // of an external repository that it belongs to, + 1
    bool superseded;         // its spawn has a better finding
    bool indirect;           // a dep that another one brought along
    const RuleSet *language; // of a launcher, or NULL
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

// The groups that began at a spawn, and those together with all that reached it.
typedef struct {
    uint64_t direct, total;
} Reach;

// Reach for the changes in a delta, by Weight.
typedef struct {
    uint64_t direct[WEIGHT_COUNT], upstream;
} DeltaReach;

typedef struct {
    bool found;
    const Spawn *rule; // of the target that has it, or NULL
} Transition;

// One thing that a person would say had changed. All but `kind` is as of the last groups_tally.
typedef struct {
    struct Inquiry *inquiry;
    CauseKind kind;
    VEC(const Finding *) findings; // those in the most spawns first
    Indexes spawns;                // where it began
    Extent extent;
    Costs cost;
    // As groups_fold found them.
    const LanguageOption *option;
    Transition transition;
} Group;

typedef struct Inquiry {
    const Run *after;
    const Run *before; // the Run just before, or NULL
    const ExplainOptions *options;
    Secrets *secrets; // NULL with --show-secrets; mask any text that is not from a Run
    Diff *diff;
    Explanation *explanation;
    Arena *arena;    // the explanation's
    Action *actions; // the explanation's, one for each spawn
    uint32_t action_count;

    VEC(Finding) findings;
    VEC(struct Update) updates; // in the arena; see repositories/
    Link *links;                // for each input change
    Blame *blames;              // for each spawn
    Indexes order;              // spawns, then deltas numbered after them: upstream first
    Reach *reach;               // for each spawn, as of the last groups_tally
    DeltaReach *delta_reach;
    // While files are priced: for each spawn, the bits of those that it declares and did not read.
    const uint64_t *unread;
    bool guesses_new_spawns; // because the earlier logs only look like whole builds

    Group groups[MOST_GROUPS];
    Diagnosis diagnoses[MOST_GROUPS];
    uint32_t group_count;
    VEC(Diagnosis) delays;         // causes that have time and no actions; see wall/wall.h
    BuildChanges **changes_by_run; // see past_changes
} Inquiry;

// The number of the Bazel that wrote AFTER, or else the oldest that could have.
static inline int inquiry_bazel(const Inquiry *inquiry) {
    const char *stated = inquiry->after->build.bazel_version;
    return stated ? version_number(stated) : inquiry->after->oldest_bazel;
}

static inline uint32_t group_index(const Group *group) {
    return (uint32_t)(group - group->inquiry->groups);
}

static inline uint64_t group_bit(const Group *group) {
    return UINT64_C(1) << group_index(group);
}

// Whether it still has findings, and they cost something.
static inline bool group_is_live(const Group *group) {
    return group->cost.total.spawns && group->findings.count && group->spawns.count;
}

static inline const Action *group_action(const Group *group, size_t index) {
    return &group->inquiry->actions[group->spawns.items[index]];
}

// What its most widespread finding is.
static inline const Difference *group_difference(const Group *group) {
    return &group->findings.items[0]->what;
}

// The argument that a finding added or removed; empty for any other finding.
static inline Str finding_argument(const Inquiry *inquiry, const Finding *finding) {
    const Difference *what = &finding->what;
    if (what->kind != DIFFERENCE_ARGUMENT)
        return str("");
    return run_str(inquiry->after, what->after == ABSENT ? what->before : what->after);
}

// +1 if it collects coverage and its baseline did not, -1 for the reverse, else 0.
static inline int action_coverage_shift(const Inquiry *inquiry, const Action *action) {
    return action->baseline ? coverage_is_collected(inquiry->after, action->spawn) -
                                  coverage_is_collected(action->baseline_run, action->baseline)
                            : 0;
}

// spread.c
void spread_order(Inquiry *inquiry);
// Fills `reach`, for each spawn, from one word for each finding.
void spread_findings(Inquiry *inquiry, const uint64_t *bits_by_finding, Reach *reach);

// tally.c
// Brings `reach` and the groups up to date with the findings' `group` fields.
void groups_tally(Inquiry *inquiry);
// Gives the findings of `from` to `into`. Tally afterwards.
void groups_merge(Group *from, const Group *into);

// language_options.c
// The option whose signs are among the group's findings, or NULL.
const LanguageOption *group_find_option(const Group *group);
const RuleSet *group_language(const Group *group);
bool finding_is_sign(const Inquiry *inquiry, const Finding *finding, const LanguageOption *option);
bool finding_comes_with(const Inquiry *inquiry, const Finding *finding,
                        const LanguageOption *option);

// transitions.c
Transition group_find_transition(const Group *group);

// retries.c. Fills, for each spawn, the failed attempt at the same test that it repeats, + 1.
void retries_find(const Run *run, Indexes *attempt_before);

// file_costs.c. Fills the changes and costs of a diagnosis whose findings are files. Files that
// cost nothing are left out.
void file_costs_find(const Group *group, Diagnosis *diagnosis);

// unreproducible.c. The outputs that an older run of the same action wrote differently.
BuildChanges unreproducible_find(Inquiry *inquiry);

// The steps.
void findings_collect(Inquiry *inquiry);
void findings_adopt(Inquiry *inquiry);
void findings_group(Inquiry *inquiry);
void groups_fold(Inquiry *inquiry);
void groups_diagnose(Inquiry *inquiry);
void wall_account(Inquiry *inquiry);
void diagnoses_rank(Inquiry *inquiry);
void actions_trace(Inquiry *inquiry);
void delays_insert(Inquiry *inquiry);
void outcome_decide(Inquiry *inquiry);
void warnings_collect(Inquiry *inquiry);

#endif
