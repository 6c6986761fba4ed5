// The command changed: flags, a script, the order of arguments, or how the action is run.
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/purpose.h"
#include "shown.h"

static bool note_instrumentation(const Group *group, Diagnosis *diagnosis) {
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(group->inquiry, *finding);
        if (!c_flag_is_instrumentation(flag))
            continue;
        note_add(group, diagnosis, (Note){.kind = NOTE_INFERRED_SWITCH, .text = flag.data});
        return true;
    }
    return false;
}

static bool has_own_path(const char *flag) {
    return flag && has_private_path(str(flag));
}

// A copy of the toolchain's own is not the user's to delete.
static bool is_given_twice(const Group *group) {
    const Difference *what = group_difference(group);
    const Run *run = group->inquiry->after;
    return what->repeated &&
           !argument_is_toolchains(run, &run->spawns.items[group->findings.items[0]->spawn],
                                   what->after == ABSENT ? what->before : what->after);
}

static void name_setting(const Group *group, Diagnosis *diagnosis) {
    const BuildChange *first = diagnosis->changes.items;
    diagnosis->inferred_option = option_infer(group);
    if (is_given_twice(group) && !(first->before && first->after)) {
        note_add(group, diagnosis, (Note){.kind = NOTE_GIVEN_TWICE});
        diagnosis->remedy.kind = REMEDY_DELETE_COPIES;
    } else if (has_own_path(first->before) || has_own_path(first->after)) {
        note_add(group, diagnosis, (Note){.kind = NOTE_ABSOLUTE_PATH});
        diagnosis->remedy.kind = REMEDY_RELATIVE_PATH;
    } else if (note_instrumentation(group, diagnosis)) {
        return;
    } else if (diagnosis->inferred_option) {
        note_add(group, diagnosis, (Note){.kind = NOTE_INFERRED_OPTION});
    } else {
        note_add(group, diagnosis, (Note){.kind = NOTE_INFERRED_BUILD_EDIT});
        diagnosis->remedy.kind = REMEDY_SAME_DEFINES;
    }
}

static Reason reason_of(const Group *group) {
    vec_each (finding, &group->findings)
        if ((*finding)->what.kind == DIFFERENCE_ARGUMENT)
            return REASON_FLAGS;
    DifferenceKind what = group_difference(group)->kind;
    return what == DIFFERENCE_ORDER     ? REASON_FLAG_ORDER
           : what == DIFFERENCE_SETTING ? REASON_RUN_SETTING
                                        : REASON_COMMAND;
}

Diagnosis arguments_diagnose(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, reason_of(group));
    arguments_add(group, &diagnosis);
    vec_each (finding, &group->findings)
        if ((*finding)->kind != CAUSE_PARAM_FILE && (*finding)->what.kind != DIFFERENCE_ARGUMENT)
            change_add(group, &diagnosis, finding_change(group, *finding));
    if (diagnosis.reason == REASON_FLAGS) {
        name_setting(group, &diagnosis);
    } else if (diagnosis.reason == REASON_COMMAND) {
        note_add(group, &diagnosis, (Note){.kind = NOTE_INFERRED_BUILD_EDIT});
        diagnosis.remedy.kind = REMEDY_NONE;
    }
    return diagnosis;
}
