// The command changed: flags, a script, the order of arguments, or how the action is run.
#include "bzwhy/bazel/flags.h"
#include "bzwhy/rules/c_flags.h"
#include "shown.h"

// Keeps the flags that were added; if none were, restores those that were dropped.
static void pin_flags(const Group *group, Diagnosis *diagnosis) {
    enum { MOST_FINDINGS = 12 };
    const Inquiry *inquiry = group->inquiry;
    const char *option = diagnosis->inferred_option;
    const char *command = flag_find(str(option))->traits & FLAG_FOR_TESTS ? "test" : "build";
    const char *prefix = arena_printf(inquiry->arena, "--%s=", option);
    bool any_added = false;
    vec_each (finding, &group->findings)
        any_added |= (*finding)->what.before == ABSENT;
    diagnosis->remedy.kind = REMEDY_PIN;
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(inquiry, *finding);
        // A value that differs from spawn to spawn comes from no one option.
        if (flag.size == 0 || ((*finding)->what.before == ABSENT) != any_added ||
            (*finding)->spawns * 2 <= group->spawns.count || group->findings.count > MOST_FINDINGS)
            continue;
        // An option with its value, as in "-include a.h", is two arguments.
        Str value = flag, first = str_cut(&value, ' ');
        if (value.size && strspn(first.data, "-abcdefghijklmnopqrstuvwxyzDFILMUX") == first.size)
            remedy_add_line(
                group, diagnosis, command,
                arena_printf(inquiry->arena, "%s%.*s %s", prefix, STR_ARG(first), prefix),
                value.data);
        else
            remedy_add_line(group, diagnosis, command, prefix, flag.data);
    }
}

static bool note_instrumentation(const Group *group, Diagnosis *diagnosis) {
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(group->inquiry, *finding);
        if (!c_flag_is_instrumentation(flag))
            continue;
        bool cached = group->inquiry->explanation->uses_cache;
        note_add(group, diagnosis, (Note){.kind = NOTE_INFERRED_SWITCH, .text = flag.data});
        diagnosis->remedy.kind = cached ? REMEDY_SEPARATE_DIRECTORIES : REMEDY_CACHE_BOTH;
        if (!cached)
            remedy_add_disk_cache(group, diagnosis);
        return true;
    }
    return false;
}

static bool has_own_path(const char *flag) {
    return flag && str_contains_one_of(str(flag), "/home/ /Users/ /root/ /tmp/ /execroot/");
}

static void name_setting(const Group *group, Diagnosis *diagnosis) {
    const BuildChange *first = diagnosis->changes.items;
    diagnosis->inferred_option = option_infer(group);
    if (group_difference(group)->repeated && !(first->before && first->after)) {
        note_add(group, diagnosis, (Note){.kind = NOTE_GIVEN_TWICE});
        diagnosis->remedy.kind = REMEDY_DELETE_COPIES;
    } else if (has_own_path(first->before) || has_own_path(first->after)) {
        note_add(group, diagnosis, (Note){.kind = NOTE_ABSOLUTE_PATH});
        diagnosis->remedy.kind = REMEDY_RELATIVE_PATH;
    } else if (note_instrumentation(group, diagnosis)) {
        return;
    } else if (diagnosis->inferred_option) {
        note_add(group, diagnosis, (Note){.kind = NOTE_INFERRED_OPTION});
        pin_flags(group, diagnosis);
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
