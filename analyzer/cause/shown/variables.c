// An environment variable of the actions changed.
#include "bzwhy/bazel/environment.h"
#include "shown.h"

enum { VERSION_WITH_HOST_ENV = 400, VERSION_WITH_STRICT_ENV = 900, MOST_PINNED = 4 };

static void fix_search_path(const Group *group, Diagnosis *diagnosis) {
    note_add(group, diagnosis, (Note){.kind = NOTE_FROM_SHELL});
    bool by_default = evidence_bazel_at_least(group, VERSION_WITH_STRICT_ENV);
    diagnosis->remedy.kind =
        by_default ? REMEDY_KEEP_STRICT_ENVIRONMENT : REMEDY_STRICT_ENVIRONMENT;
    if (!by_default)
        remedy_add_line(group, diagnosis, "build", "--incompatible_strict_action_env", "");
}

// Keeps the new values; if all the variables were dropped, restores them. On a `test` line,
// --test_env would drop the analysis cache at each switch from `build`.
static void pin_variables(const Group *group, Diagnosis *diagnosis) {
    Arena *arena = group->inquiry->arena;
    bool any_set = false;
    vec_each (change, &diagnosis->changes)
        any_set |= change->after != NULL;
    vec_each (change, &diagnosis->changes)
        if (diagnosis->changes.count <= MOST_PINNED && (change->after != NULL) == any_set)
            remedy_add_line(group, diagnosis, "build",
                            arena_printf(arena, "--%s=", diagnosis->inferred_option),
                            arena_printf(arena, "%s=%s", change->name, change_value(change)));
    if (diagnosis->remedy.bazelrc.count)
        diagnosis->remedy.kind = REMEDY_PIN_VARIABLE;
}

Diagnosis variables_diagnose(const Group *group, BuildChanges variables, bool everywhere) {
    Diagnosis diagnosis = proposal_start(group, REASON_VARIABLES);
    const Extent *extent = &group->extent;
    diagnosis.changes = variables;
    diagnosis.extent.label = everywhere ? 0 : extent->label;
    bool inherited = false;
    vec_each (change, &variables)
        inherited |= environment_inherits_by_default(change->name);
    if (inherited) {
        fix_search_path(group, &diagnosis);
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
        pin_variables(group, &diagnosis);
    }
    return diagnosis;
}
