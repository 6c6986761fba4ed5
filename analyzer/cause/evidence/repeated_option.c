// An option that one build got twice, mostly as `test` and `run` inherit the `build` lines.
#include "option_ties.h"

Support repeated_option_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    BuildChanges options;
    if ((group->kind != CAUSE_FLAG && group->kind != CAUSE_PARAM_FILE) ||
        option_ties_find(group, shown, &options) < TIE_LIKELY)
        return SUPPORT_NONE;
    vec_each (change, &options) {
        if (!change->repeated)
            continue;
        bool has_arguments = shown->reason == REASON_FLAGS;
        *proposal = proposal_start(group, REASON_REPEATED_OPTION);
        proposal->kind = group->kind;
        proposal->changes =
            has_arguments ? proposal_copy(shown).changes : changes_of(group, *change);
        proposal->packages = shown->packages;
        proposal->tie = TIE_SURE;
        note_add(group, proposal,
                 (Note){.kind = NOTE_GIVEN_TWICE, .changes = changes_of(group, *change)});
        return SUPPORT_MATCHED;
    }
    return SUPPORT_NONE;
}
