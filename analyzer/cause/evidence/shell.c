// An action cache shows that the environment changed. Build events show which variable did.
#include "../shown/shown.h"

Support shell_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Run *after = group->inquiry->after;
    bool merged = group->kind == CAUSE_UNKNOWN && (after->lacks & LACKS_COMMANDS);
    if (!after->build.shell.known || !evidence_is_hashed(group) ||
        (group->kind != CAUSE_ENV && !merged))
        return SUPPORT_NONE;
    // An --explain file gives only the new values.
    if (!merged && !(shown->before && shown->before->build.shell.known)) {
        *proposal = proposal_copy(shown);
        note_add(group, proposal, (Note){.kind = NOTE_SHELL_VALUES});
        return SUPPORT_INDIRECT;
    }
    BuildChanges variables = evidence_changes_of(group, shown->before, CHANGE_VARIABLE);
    if (!variables.count)
        return SUPPORT_NONE;
    *proposal = variables_diagnose(group, variables, true);
    proposal->confidence = CONFIDENCE_LIKELY;
    proposal->packages = shown->packages;
    return SUPPORT_RECORDED;
}
