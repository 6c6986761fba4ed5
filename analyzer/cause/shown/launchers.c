// Only the scripts that start programs changed, and Bazel writes those from options and attributes.
#include "shown.h"

Diagnosis launchers_diagnose(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_LAUNCHERS);
    file_costs_find(group, &diagnosis);
    const RuleSet *language = group->findings.items[0]->language;
    vec_each (finding, &group->findings)
        language = (*finding)->language == language ? language : NULL;
    Note note = {.kind = NOTE_LAUNCHER_SETTINGS};
    for (Str rest = str(language ? language->launcher_settings : ""); rest.size;) {
        Str name = str_cut(&rest, ' ');
        arena_push(group->inquiry->arena, &note.names, arena_str(group->inquiry->arena, name));
    }
    BuildChanges options = evidence_changes_of(group, diagnosis.before, CHANGE_OPTION);
    vec_each (name, &note.names)
        vec_each (option, &options)
            if (str_starts(str(*name), "--") && strcmp(*name + 2, option->name) == 0)
                arena_push(group->inquiry->arena, &diagnosis.options, *option);
    if (diagnosis.options.count)
        diagnosis.tie = TIE_LIKELY;
    else if (note.names.count)
        note_add(group, &diagnosis, note);
    return diagnosis;
}
