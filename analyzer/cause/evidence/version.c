// Another Bazel brings its own tools, default flags and keys, which no spawn shows for what they
// are.
#include "../past.h"
#include "../shown/shown.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/file_roles.h"

// Without build events, two action caches still differ in their format.
static bool version_differs(const Group *group, const Run *before) {
    const Run *after = group->inquiry->after;
    return changes_find(past_changes(group->inquiry, before), CHANGE_BAZEL) ||
           (before && (before->lacks & after->lacks & LACKS_EVENTS) &&
            (before->oldest_bazel != after->oldest_bazel ||
             before->newest_bazel != after->newest_bazel));
}

static bool is_strict_on_one_side(const Run *run, const Difference *what) {
    return what->kind == DIFFERENCE_ENV && !CAME_OR_WENT(what) &&
           (environment_path_is_strict(run_text(run, what->before)) ||
            environment_path_is_strict(run_text(run, what->after)));
}

// A log does not name its Bazel, but shows the files that ship with it. Those that it writes for
// the compiler tell too, if the default PATH changed with them and the compiler did not.
static BuildChanges find_bazels_files(const Group *group) {
    enum { MOST_FILES = 20 };
    const Inquiry *inquiry = group->inquiry;
    BuildChanges shipped = {0}, probed = {0};
    bool new_path = false, new_compiler = false;
    vec_each (finding, &inquiry->findings) {
        const Difference *what = &finding->what;
        new_path |= is_strict_on_one_side(inquiry->after, what);
        new_compiler |= finding->kind == CAUSE_TOOLCHAIN && what->kind == DIFFERENCE_PROGRAM;
        if (finding->kind != CAUSE_TOOLCHAIN || what->kind != DIFFERENCE_INPUT)
            continue;
        // A test reads the C toolchain's files only when it collects coverage.
        if (CAME_OR_WENT(what) && action_coverage_shift(inquiry, &inquiry->actions[finding->spawn]))
            continue;
        Str repository = path_repository(run_str(inquiry->after, what->name));
        bool edited = !CAME_OR_WENT(what);
        BuildChanges *list = edited && repository_is_bazels_own(repository) ? &shipped
                             : repository_is_probed(repository)             ? &probed
                                                                            : NULL;
        if (list && list->count < MOST_FILES)
            arena_push(inquiry->arena, list, finding_change(group, finding));
    }
    return shipped.count || !new_path || new_compiler ? shipped : probed;
}

// With no versions on record, only what no user would have chosen is put down to one.
static bool is_bazels_choice(const Group *group) {
    const Run *run = group->inquiry->after;
    vec_each (finding, &group->findings) {
        const Difference *what = &(*finding)->what;
        if (group->kind == CAUSE_ENV && !is_strict_on_one_side(run, what) &&
            !environment_is_set_by_bazel(run_text(run, what->name)) &&
            !(what->after == ABSENT && environment_inherits_by_default(run_text(run, what->name))))
            return false;
        if (group->kind == CAUSE_FLAG &&
            c_flag_is_choice(finding_argument(group->inquiry, *finding)))
            return false;
    }
    return true;
}

static bool follows_version(const Group *group, const Diagnosis *shown) {
    const Difference *what = group_difference(group);
    const Note *repository = diagnosis_note(shown, NOTE_REPOSITORY);
    switch (group->kind) {
    case CAUSE_TOOLCHAIN:
        return repository && repository_is_bundled(str(repository->text));
    case CAUSE_REPOSITORY:
        return shown->reason == REASON_REPOSITORY_RENAMED;
    case CAUSE_CONFIGURATION:
        return shown->reason != REASON_BUILD_MODE;
    case CAUSE_FLAG:
    case CAUSE_PARAM_FILE:
        return !group->extent.label || evidence_is_hashed(group) || what->names_inputs;
    case CAUSE_ENV:
        return evidence_is_hashed(group) ||
               !environment_inherits_by_default(run_text(group->inquiry->after, what->name)) ||
               !changes_find(past_changes(group->inquiry, shown->before), CHANGE_VARIABLE);
    default:
        return evidence_is_unchanged(group) || group->kind == CAUSE_GENERATED ||
               group->kind == CAUSE_INPUTS || group->kind == CAUSE_UNKNOWN;
    }
}

Diagnosis version_diagnose(const Group *group, const Run *before) {
    Diagnosis diagnosis = proposal_start(group, REASON_BAZEL_VERSION);
    diagnosis.before = before;
    return diagnosis;
}

static Support infer_version(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Build *now = &group->inquiry->after->build;
    if (!shown->before || (now->bazel_version && shown->before->build.bazel_version) ||
        !follows_version(group, shown) || !is_bazels_choice(group))
        return SUPPORT_NONE;
    BuildChanges files = find_bazels_files(group);
    if (!files.count)
        return SUPPORT_NONE;
    *proposal = version_diagnose(group, shown->before);
    proposal->kind = CAUSE_TOOLCHAIN;
    proposal->changes = files;
    return SUPPORT_INDIRECT;
}

Support version_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!version_differs(group, shown->before))
        return infer_version(group, shown, proposal);
    if (!follows_version(group, shown))
        return SUPPORT_NONE;
    *proposal = version_diagnose(group, shown->before);
    return SUPPORT_RECORDED;
}
