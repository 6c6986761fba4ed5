// A build that was worked out from its output base. Its spawns show that something reaches them,
// and only the Builds say what.
#include "../past.h"
#include "../shown/shown.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/detected_toolchain.h"
#include "bzwhy/rules/spawn.h"
#include "option_ties.h"

static bool is_reconstructed(const Group *group) {
    return group->inquiry->after->lacks & LACKS_DIGESTS;
}

static bool has_other_command(const Group *group, const Diagnosis *shown) {
    return is_reconstructed(group) && shown->before &&
           group_difference(group)->kind == DIFFERENCE_COMMAND_DIGEST;
}

static bool runs_c_toolchain(const Group *group) {
    for (size_t i = 0; i < group->spawns.count; i++)
        if (spawn_type(group->inquiry->after, group_action(group, i)->spawn)->traits &
            ACTION_C_FAMILY)
            return true;
    return false;
}

Support detected_toolchain_propose(const Group *group, const Diagnosis *shown,
                                   Diagnosis *proposal) {
    if (!has_other_command(group, shown) || !runs_c_toolchain(group))
        return SUPPORT_NONE;
    BuildChanges changes = detected_toolchain_changes(
        &shown->before->build, &group->inquiry->after->build, group->inquiry->arena);
    if (!changes.count)
        return SUPPORT_NONE;
    if (changes.items->kind == CHANGE_PROGRAM) {
        *proposal = proposal_start(group, REASON_COMPILER);
        change_add(group, proposal, *changes.items);
        note_add(group, proposal, (Note){.kind = NOTE_DETECTED_COMPILER});
        return SUPPORT_MATCHED;
    }
    *proposal = proposal_start(group, REASON_VARIABLES);
    proposal->changes = changes;
    proposal->remedy.kind = REMEDY_INTENDED;
    return SUPPORT_RECORDED;
}

// Options such as --define are named only where nothing else reaches the actions, as here.
Support remaining_options_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!has_other_command(group, shown))
        return SUPPORT_NONE;
    BuildChanges reaching = {0};
    const BuildChanges *changes = past_changes(group->inquiry, shown->before);
    vec_each (change, changes)
        if ((change->kind == CHANGE_OPTION || change->kind == CHANGE_OPTION_ORDER) &&
            !(option_flag(change_option(change))->traits & FLAG_RUNS_NOTHING) &&
            option_ties_count_unreached(group, &(BuildChanges){change, 1, 0}) < group->spawns.count)
            arena_push(group->inquiry->arena, &reaching, *change);
    if (!reaching.count)
        return SUPPORT_NONE;
    *proposal = options_diagnose(group, shown->before, reaching);
    proposal->confidence = reaching.count == 1 ? CONFIDENCE_LIKELY : CONFIDENCE_POSSIBLE;
    return SUPPORT_RECORDED;
}

static bool is_guess(const Group *group) {
    for (size_t i = 0; i < group->spawns.count; i++)
        if (!group_action(group, i)->spawn->guessed)
            return false;
    return true;
}

// Those that are blamed outright need no mention.
void definitions_remark(const Group *group, Diagnosis *winner) {
    const Inquiry *inquiry = group->inquiry;
    if (!inquiry->after->edited_definitions.count)
        return;
    Note note = {.kind = NOTE_DEFINITIONS_EDITED};
    Indexes told = {0};
    vec_each (finding, &inquiry->findings)
        if (finding->what.kind == DIFFERENCE_INPUT)
            *indexes_at(&told, finding->what.name) = true;
    vec_each (edited, &inquiry->after->edited_definitions)
        if ((inquiry->reach[edited->spawn].total & group_bit(group)) &&
            indexes_visit(&told, edited->path, true))
            arena_push(inquiry->arena, &note.names, run_text(inquiry->after, edited->path));
    if (note.names.count)
        note_add(group, winner, note);
    vec_close(&told);
}

void reconstruction_remark(const Group *group, Diagnosis *winner) {
    if (!is_reconstructed(group))
        return;
    Confidence most = is_guess(group) ? CONFIDENCE_POSSIBLE : CONFIDENCE_LIKELY;
    if (winner->reason != REASON_CLEANED && winner->confidence > most)
        winner->confidence = most;
    const Build *then = past_baseline(group->inquiry, group_action(group, 0));
    if (winner->reason == REASON_FIRST_RUN)
        note_add(group, winner, (Note){.kind = NOTE_FIRST_IN_LOG});
    else if (winner->reason == REASON_UNCHANGED && !group->inquiry->explanation->uses_cache)
        note_add(group, winner, (Note){.kind = NOTE_OUTPUTS_DELETED});
    else if (then && !cause_is_first_run(winner->kind) && !cause_is_lost_result(winner->kind))
        note_add(group, winner,
                 (Note){.kind = NOTE_COMPARED_WITH,
                        .build = winner->kind == CAUSE_SOURCE ? then : &winner->before->build});
}
