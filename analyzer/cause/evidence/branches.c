// Bazel keeps only the latest result of each action, so two branches that take turns each rebuild
// what the other replaced.
#include "../past.h"
#include "bzwhy/bazel/changes.h"
#include "evidence.h"

static bool same_branch(const Build *a, const Build *b) {
    return strings_equal(a->git_branch, b->git_branch);
}

Support branch_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Inquiry *inquiry = group->inquiry;
    const Build *now = &inquiry->after->build,
                *then = past_baseline(inquiry, group_action(group, 0));
    // A new branch starts at the same commit, and changes no file.
    if (shown->reason != REASON_SOURCES || !past_is_known(inquiry) || !then || !then->number ||
        !build_same_place(then, now) || !strings_differ(then->git_branch, now->git_branch) ||
        strings_equal(then->git_commit, now->git_commit))
        return SUPPORT_NONE;
    // They were up to date on this branch since, so this is an edit.
    const Build *last = past_last_success(inquiry, then, changes_no_option);
    if (last && last->number > then->number && same_branch(last, now))
        return SUPPORT_NONE;

    uint32_t switches = past_switches(inquiry, then, same_branch);
    bool habitual = switches >= 2;
    *proposal = proposal_copy(shown);
    note_add(group, proposal,
             (Note){.kind = habitual ? NOTE_BRANCHES_TAKE_TURNS : NOTE_BRANCH,
                    .build = then,
                    .count = switches});
    if (habitual && !inquiry->explanation->uses_cache) {
        proposal->remedy.kind = REMEDY_CACHE_BOTH;
        remedy_add_disk_cache(group, proposal);
    }
    return SUPPORT_INDIRECT;
}
