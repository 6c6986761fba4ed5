// An environment variable of the actions changed.
#include "bzwhy/bazel/environment.h"
#include "shown.h"

enum { VERSION_WITH_HOST_ENV = 400 };

// Whether the later build took the variable from its shell, as far as the evidence shows.
static bool is_inherited(const Group *group, const BuildChange *change) {
    const Build *now = &group->inquiry->after->build;
    return environment_inherits_by_default(change->name) &&
           (!now->options.known || environment_inherits(now, change->name));
}

Diagnosis variables_diagnose(const Group *group, BuildChanges variables, bool everywhere) {
    Diagnosis diagnosis = proposal_start(group, REASON_VARIABLES);
    const Extent *extent = &group->extent;
    diagnosis.changes = variables;
    diagnosis.extent.label = everywhere ? 0 : extent->label;
    bool inherited = false, made_strict = false;
    vec_each (change, &variables) {
        inherited |= is_inherited(group, change);
        made_strict |=
            strcmp(change->name, "PATH") == 0 && environment_path_is_strict(change->after);
    }
    if (made_strict && !(inherited && group->inquiry->after->build.options.known)) {
        note_add(group, &diagnosis, (Note){.kind = NOTE_STRICT_PATH});
        diagnosis.remedy.kind = REMEDY_PAID_ONCE;
    } else if (inherited) {
        note_add(group, &diagnosis, (Note){.kind = NOTE_FROM_SHELL});
    } else if (variables.count && environment_is_set_by_bazel(variables.items->name)) {
        note_add(group, &diagnosis, (Note){.kind = NOTE_SET_BY_BAZEL});
        diagnosis.remedy.kind = REMEDY_INTENDED;
    } else {
        bool tools = extent->count && extent->tools == extent->count &&
                     evidence_bazel_at_least(group, VERSION_WITH_HOST_ENV);
        diagnosis.inferred_option = extent->tests ? "test_env"
                                    : tools       ? "host_action_env"
                                                  : "action_env";
        note_add(group, &diagnosis, (Note){.kind = NOTE_INFERRED_OPTION});
    }
    return diagnosis;
}
