// Gives each group the best supported diagnosis, and joins groups that turn out to be one cause.
#include "bzwhy/base/memory.h"
#include "evidence/evidence.h"
#include "remedy/remedy.h"
#include "shown/shown.h"

// Of equal support the later wins, so the more specific come last.
static Source *const sources[] = {
    first_run_propose,         overwritten_propose, upload_propose,
    interruption_propose,      branch_propose,      carried_over_propose,
    two_keys_propose,          shell_propose,       remaining_options_propose,
    options_propose,           cache_fault_propose, cache_switch_propose,
    output_base_propose,       container_propose,   detected_toolchain_propose,
    version_propose,           coverage_propose,    path_mapping_propose,
    other_variant_propose,     configured_propose,  repeated_option_propose,
    replaced_compiler_propose,
};

static Remark *const remarks[] = {entries_remark,   turns_remark,          interruption_remark,
                                  container_remark, reconstruction_remark, standing_option_remark};

static Diagnosis diagnose(const Group *group) {
    const Diagnosis shown = shown_diagnose(group);
    Diagnosis winner = proposal_copy(&shown);
    Support best = SUPPORT_NONE;
    // The cache itself has said why it missed.
    for (size_t i = 0; i < COUNT_OF(sources) && shown.reason != REASON_SYSTEM_FILES; i++) {
        Diagnosis proposal;
        Support support = sources[i](group, &shown, &proposal);
        if (support && support >= best)
            winner = proposal, best = support;
    }
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        remarks[i](group, &winner);
    remedy_decide(group, &winner);
    if (!winner.fingerprint)
        winner.fingerprint = fingerprint_of(group->inquiry->after, &winner);
    return winner;
}

static bool same_options(const Diagnosis *a, const Diagnosis *b) {
    bool same =
        a->tie > TIE_POSSIBLE && b->tie > TIE_POSSIBLE && a->options.count == b->options.count;
    for (size_t i = 0; same && i < a->options.count; i++)
        same = strcmp(change_value(&a->options.items[i]), change_value(&b->options.items[i])) == 0;
    return same && a->options.count;
}

// A log may show a change in some actions while only an action cache shows it in the others, and
// one option may show as a changed command here and a changed environment there.
static bool stands_in_for(const Group *group, const Diagnosis *part, const Diagnosis *whole) {
    bool named_by_others = part->reason == REASON_OPTIONS || part->reason == REASON_CARRIED_OVER ||
                           ((part->reason == REASON_VARIABLES || part->reason == whole->reason) &&
                            part->changes.count && evidence_is_hashed(group));
    return named_by_others &&
           (part->fingerprint == whole->fingerprint || same_options(part, whole));
}

static void join_changes(const Group *group, const Diagnosis *part, Diagnosis *whole) {
    vec_each (change, &part->changes)
        if (group->kind != CAUSE_PARAM_FILE && part->reason != REASON_OPTIONS)
            change_add(group, whole, *change);
}

// One --config that changes compiles, links and tests is one thing that the user did.
static void join_config(const Group *group, const Diagnosis *part, Diagnosis *whole) {
    note_add(group, whole, (Note){.kind = NOTE_CONFIG_ALSO_SETS, .changes = part->options});
    join_changes(group, part, whole);
}

// Each of these shows in many ways.
static bool is_one_switch(const Diagnosis *a, const Diagnosis *b) {
    return a->reason == b->reason &&
           (a->reason == REASON_BAZEL_VERSION || a->reason == REASON_COVERAGE ||
            a->reason == REASON_PATH_MAPPING);
}

// Where no file of a repository shows, an edited lock file and an unexplained run both lead to it.
static bool is_one_fetch(const Group *group, const Diagnosis *a, const Diagnosis *b) {
    return (group->inquiry->after->lacks & LACKS_COMMANDS) &&
           a->reason == REASON_REPOSITORY_CHANGED && b->reason == a->reason &&
           a->fingerprint == b->fingerprint;
}

static bool join(Group *part, const Group *whole) {
    const Diagnosis *from = &part->inquiry->diagnoses[group_index(part)];
    Diagnosis *into = &part->inquiry->diagnoses[group_index(whole)];
    if (whole < part && from->config && from->config == into->config)
        join_config(part, from, into);
    else if (whole < part && from->reason == REASON_FLAGS && into->reason == REASON_FLAGS &&
             same_options(from, into))
        join_changes(part, from, into);
    else if (stands_in_for(part, from, into))
        into->packages.count = 0;
    else if (whole > part || !(is_one_switch(from, into) || is_one_fetch(part, from, into)))
        return false;
    // The first is coverage itself.
    for (size_t i = 1; from->reason == REASON_COVERAGE && i < from->changes.count; i++)
        change_add(part, into, from->changes.items[i]);
    groups_merge(part, whole);
    return true;
}

void groups_diagnose(Inquiry *inquiry) {
    Group *first = inquiry->groups, *end = first + inquiry->group_count;
    for (const Group *group = first; group < end; group++)
        if (group_is_live(group))
            inquiry->diagnoses[group_index(group)] = diagnose(group);
    bool joined = false;
    for (Group *part = end; part-- > first;)
        for (const Group *whole = first; whole < end && group_is_live(part); whole++)
            joined |= whole != part && group_is_live(whole) && join(part, whole);
    if (joined)
        groups_tally(inquiry);
    for (const Group *group = first; group < end; group++)
        if (group_is_live(group))
            definitions_remark(group, &inquiry->diagnoses[group_index(group)]);
    if (inquiry->after->lacks & LACKS_SPAWNS)
        diagnose_without_spawns(inquiry);
}
