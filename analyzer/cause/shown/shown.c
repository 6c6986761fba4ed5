// Sends each kind of finding to its file, and diagnoses the kinds that need no more than a few
// lines.
#include "shown.h"

#include "bzwhy/rules/spawn.h"

#include "../repositories/repositories.h"

static Diagnosis diagnose_platform(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_PLATFORM);
    diagnosis.changes = findings_by_name(group, CAUSE_PLATFORM);
    return diagnosis;
}

static Diagnosis diagnose_system_files(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_SYSTEM_FILES);
    diagnosis.changes = findings_by_name(group, CAUSE_TOOLCHAIN);
    return diagnosis;
}

static Diagnosis diagnose_stamp(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_STAMP);
    vec_each (finding, &group->findings)
        if ((*finding)->kind == CAUSE_STAMP)
            change_add(group, &diagnosis, finding_change(group, *finding));
    return diagnosis;
}

static Diagnosis diagnose_generated(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_GENERATED);
    file_costs_find(group, &diagnosis);
    if (diagnosis.changes.count &&
        (!diagnosis.changes.items->before || !diagnosis.changes.items->after))
        diagnosis.remedy.kind = REMEDY_INTENDED;
    return diagnosis;
}

// They were hits in a cache that is now off, and the output base has kept other results.
static bool were_never_downloaded(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    for (size_t i = 0; i < group->spawns.count; i++)
        if (!group_action(group, i)->baseline || !group_action(group, i)->baseline->cache_hit)
            return false;
    vec_each (spawn, &inquiry->before->spawns)
        if (diff_was_up_to_date(inquiry->diff, spawn_main_output(inquiry->before, spawn)))
            return true;
    return false;
}

static Diagnosis diagnose_unchanged(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    const Action *action = group_action(group, 0);
    if (group_difference(group)->kind == DIFFERENCE_EXIT_CODE)
        return proposal_start(group, REASON_FAILED_BEFORE);
    Diagnosis diagnosis = proposal_start(group, REASON_UNCHANGED);
    if (group->extent.tests)
        return diagnosis;
    if (inquiry->explanation->uses_cache) {
        bool was_off = action->spawn->key && action->baseline && !action->baseline->key;
        note_add(group, &diagnosis,
                 (Note){.kind = was_off ? NOTE_CACHE_WAS_OFF : NOTE_CACHE_MISSED});
        diagnosis.remedy.kind = was_off ? REMEDY_CACHED_NOW : REMEDY_USUAL;
        return diagnosis;
    }
    if (were_never_downloaded(group))
        return proposal_start(group, REASON_NOT_DOWNLOADED);
    if (inquiry->before && group->spawns.count * 2 < inquiry->before->spawns.count &&
        group->spawns.count == inquiry->action_count)
        note_add(group, &diagnosis, (Note){.kind = NOTE_OUTPUTS_DELETED});
    else if (group->cost.total.spawns < inquiry->explanation->reran.spawns)
        note_add(group, &diagnosis, (Note){.kind = NOTE_WOULD_HAVE_RUN});
    remedy_add_disk_cache(group, &diagnosis);
    return diagnosis;
}

Diagnosis shown_diagnose(const Group *group) {
    DifferenceKind what = group_difference(group)->kind;
    if (group->transition.found)
        return transition_diagnose(group);
    if (group->option)
        return language_option_diagnose(group);
    switch (group->kind) {
    case CAUSE_FLAG:
        return what == DIFFERENCE_COMMAND_DIGEST ? hashed_diagnose(group)
                                                 : arguments_diagnose(group);
    case CAUSE_ENV:
        return what == DIFFERENCE_ENV_DIGEST
                   ? hashed_diagnose(group)
                   : variables_diagnose(group, findings_by_name(group, CAUSE_ENV), false);
    case CAUSE_SOURCE:
        return sources_diagnose(group);
    case CAUSE_REPOSITORY:
        return updates_diagnose(group);
    case CAUSE_TOOLCHAIN:
        return what == DIFFERENCE_SYSTEM_FILE ? diagnose_system_files(group)
                                              : toolchain_diagnose(group);
    case CAUSE_CONFIGURATION:
        return configuration_diagnose(group);
    case CAUSE_PLATFORM:
        return diagnose_platform(group);
    case CAUSE_PARAM_FILE:
        return param_file_diagnose(group);
    case CAUSE_STAMP:
        return diagnose_stamp(group);
    case CAUSE_GENERATED:
        return what == DIFFERENCE_LAUNCHER ? launchers_diagnose(group) : diagnose_generated(group);
    case CAUSE_DEPENDENCY:
        return dependencies_diagnose(group);
    case CAUSE_NEW_TARGET:
        return new_targets_diagnose(group);
    case CAUSE_NO_BASELINE:
        return no_baseline_diagnose(group);
    case CAUSE_NOT_CACHEABLE:
        return proposal_start(group, REASON_NOT_CACHEABLE);
    case CAUSE_NONDETERMINISTIC:
        return nondeterministic_diagnose(group);
    case CAUSE_SAME_KEY:
    case CAUSE_OUTPUT_BASE:
        return diagnose_unchanged(group);
    case CAUSE_EVICTED:
        return proposal_start(group, REASON_EVICTED);
    default:
        return hashed_diagnose(group);
    }
}
