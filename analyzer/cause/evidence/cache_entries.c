// A diagnosis drawn from cache entries must claim no more than they show.
#include "evidence.h"

// One action does not show which setting changed it.
Support two_keys_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!evidence_is_one_key(group->inquiry) || group->kind != CAUSE_FLAG ||
        !diagnosis_note(shown, NOTE_INFERRED_OPTION))
        return SUPPORT_NONE;
    bool guessed;
    *proposal = proposal_without_guesses(group, shown, &guessed);
    proposal->remedy = (Remedy){.kind = REMEDY_FIND_SETTING};
    return SUPPORT_INDIRECT;
}

// A changed command is reason enough for a miss, and would hide a changed input root.
void entries_remark(const Group *group, Diagnosis *winner) {
    const Inquiry *inquiry = group->inquiry;
    if (!run_is_of_entries(inquiry->after) || evidence_is_hashed(group) ||
        (winner->kind != CAUSE_FLAG && winner->kind != CAUSE_ENV && winner->kind != CAUSE_PLATFORM))
        return;
    uint32_t count = 0;
    vec_each (index, &group->spawns) {
        const Action *action = &inquiry->actions[*index];
        count += action->baseline && !inquiry->blames[*index].weights &&
                 action->baseline->inputs_digest != action->spawn->inputs_digest;
    }
    if (count)
        note_add(group, winner, (Note){.kind = NOTE_INPUTS_TOO, .count = count});
}
