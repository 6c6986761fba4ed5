// The last results were in another output base, or in one that was cleaned or lost.
#include "../past.h"
#include "bzwhy/bazel/paths.h"
#include "evidence.h"

Diagnosis output_base_diagnose(const Group *group, const Run *before) {
    const BuildChanges *changes = past_changes(group->inquiry, before);
    const BuildChange *change = changes_find(changes, CHANGE_USER);
    change = change ? change : changes_find(changes, CHANGE_WORKSPACE);
    change = change ? change : changes_find(changes, CHANGE_OUTPUT_BASE);
    Diagnosis diagnosis = proposal_start(group, REASON_OTHER_OUTPUT_BASE);
    change_add(group, &diagnosis, *change);
    if (!group->inquiry->explanation->uses_cache && change->kind != CHANGE_USER)
        remedy_add_disk_cache(group, &diagnosis);
    return diagnosis;
}

// NULL if it was not recorded.
static const Build *find_clean(const Inquiry *inquiry, const Build *loss) {
    Timeline earlier = timeline_between(inquiry->options->timeline, NULL, loss);
    const Build *clean = NULL;
    vec_each (build, &earlier)
        if (build_same_place(build, loss) && build_is_command(build, "clean"))
            clean = build;
        else if (build != loss && !number_is(build->spawns_run, 0))
            clean = NULL;
    return clean;
}

static Diagnosis diagnose_loss(const Group *group, const Build *loss) {
    bool cleaned = loss->base_state == BASE_CLEANED;
    Diagnosis diagnosis = proposal_start(group, cleaned ? REASON_CLEANED : REASON_OUTPUT_BASE_LOST);
    diagnosis.earlier = cleaned ? find_clean(group->inquiry, loss) : loss;
    if (!cleaned && loss->output_base && path_is_temporary(str(loss->output_base)))
        note_add(group, &diagnosis, (Note){.kind = NOTE_TEMPORARY_DIRECTORY});
    remedy_add_disk_cache(group, &diagnosis);
    return diagnosis;
}

Support output_base_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    bool found_by_history = group->kind == CAUSE_OUTPUT_BASE;
    if (!found_by_history && !evidence_is_unchanged(group))
        return SUPPORT_NONE;
    const Run *before = found_by_history ? group_action(group, 0)->baseline_run : shown->before;
    const Build *loss = found_by_history ? past_loss(group->inquiry, &before->build) : NULL;
    if (loss)
        *proposal = diagnose_loss(group, loss);
    else if (changes_find(past_changes(group->inquiry, before), CHANGE_OUTPUT_BASE))
        *proposal = output_base_diagnose(group, before);
    else
        return SUPPORT_NONE;
    return SUPPORT_RECORDED;
}

// Nothing differs, and the output base was kept.
Support overwritten_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    (void)shown;
    const Inquiry *inquiry = group->inquiry;
    const Action *action = group_action(group, 0);
    const Build *now = &inquiry->after->build, *then = past_baseline(inquiry, action);
    if (!past_is_known(inquiry) || !evidence_is_unchanged(group) ||
        inquiry->explanation->uses_cache || !then || !build_same_place(then, now) ||
        now->base_state != BASE_KEPT || group->extent.tests)
        return SUPPORT_NONE;
    *proposal = proposal_start(group, action->baseline->cache_hit ? REASON_NOT_DOWNLOADED
                                                                  : REASON_OVERWRITTEN);
    proposal->earlier = then;
    return SUPPORT_INDIRECT;
}
