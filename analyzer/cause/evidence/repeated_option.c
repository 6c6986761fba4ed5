// An option that one build got twice, mostly as `test` and `run` inherit the `build` lines.
#include "bzwhy/bazel/option.h"
#include "option_ties.h"

// Where a --config was given twice, its lines are not at fault.
static BuildChange blame_config(const Build *twice, BuildChange change) {
    const char *name = option_config(change_option(&change));
    const Option *last = NULL;
    size_t copies = 0;
    vec_each (option, &twice->options)
        if (name && strcmp(option->name, "config") == 0 &&
            strings_equal(option_value(option), name))
            last = option, copies++;
    if (copies < 2)
        return change;
    *(change.after ? &change.origin.after : &change.origin.before) = last;
    return change;
}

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
        const Run *twice = change->after ? group->inquiry->after : shown->before;
        note_add(group, proposal,
                 (Note){.kind = NOTE_GIVEN_TWICE,
                        .changes = changes_of(group, blame_config(&twice->build, *change))});
        return SUPPORT_MATCHED;
    }
    return SUPPORT_NONE;
}
