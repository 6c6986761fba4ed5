// Work that an interrupted build left undone, and work that no recorded build has done before.
#include "../past.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/changes.h"
#include "evidence.h"

Support first_run_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!past_is_known(group->inquiry) || shown->reason != REASON_NO_BASELINE)
        return SUPPORT_NONE;
    *proposal = proposal_copy(shown);
    proposal->reason = REASON_FIRST_RUN;
    return SUPPORT_INDIRECT;
}

// The last build here that ran anything or was stopped, if it was stopped.
static const Build *find_interrupted(const Inquiry *inquiry) {
    const Build *now = &inquiry->after->build, *found = NULL;
    Timeline past = past_builds(inquiry);
    vec_each (build, &past) {
        if (!build_same_place(build, now) || build->number == now->number)
            continue;
        if (number_is(build->exit_code, BAZEL_INTERRUPTED))
            found = build;
        else if (build_is_command(build, "clean") ||
                 (!number_is(build->spawns_run, 0) && build_same_targets(build, now)))
            found = NULL;
    }
    return found;
}

static bool resumes(const Inquiry *inquiry, const Build *interrupted) {
    const Build *now = &inquiry->after->build;
    return build_same_targets(interrupted, now) && changes_no_option(interrupted, now);
}

Support interruption_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Build *interrupted = find_interrupted(group->inquiry);
    bool unchanged = evidence_is_unchanged(group);
    if (!interrupted ||
        !(unchanged || (cause_is_first_run(group->kind) && resumes(group->inquiry, interrupted))))
        return SUPPORT_NONE;
    *proposal = proposal_recast(group, shown, REASON_INTERRUPTED);
    proposal->kind = group->kind;
    proposal->earlier = interrupted;
    if (unchanged)
        note_add(group, proposal, (Note){.kind = NOTE_OUTPUTS_DELETED});
    return SUPPORT_INDIRECT;
}

// Whether the interrupted build already had the files that the group is about.
static bool had_files(const Group *group, const Build *interrupted) {
    const Inquiry *inquiry = group->inquiry;
    Map edits = {0};
    vec_each (finding, &group->findings)
        *map_slot(&edits, map_pair((*finding)->what.name, (*finding)->what.after)) = 1;
    bool had = false;
    for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++)
        if (run->build.number >= interrupted->number)
            vec_each (file, &run->files)
                had |= map_get(&edits, map_pair(file->path, file->digest)) != 0;
    map_close(&edits);
    return had;
}

void interruption_remark(const Group *group, Diagnosis *winner) {
    const Build *interrupted = find_interrupted(group->inquiry);
    if (interrupted && winner->reason != REASON_INTERRUPTED &&
        resumes(group->inquiry, interrupted) &&
        (winner->kind != CAUSE_SOURCE || had_files(group, interrupted)))
        note_add(group, winner, (Note){.kind = NOTE_RESUMED, .build = interrupted});
}
