// Another Bazel brings its own tools, default flags and keys, which no spawn shows for what they
// are.
#include "bzwhy/bazel/environment.h"
#include "bzwhy/rules/file_roles.h"
#include "evidence.h"

// Without build events, two action caches still differ in their format.
static bool version_differs(const Group *group, const Run *before) {
    const Run *after = group->inquiry->after;
    return changes_find(evidence_changes(group, before), CHANGE_BAZEL) ||
           (before && (before->lacks & after->lacks & LACKS_EVENTS) &&
            (before->oldest_bazel != after->oldest_bazel ||
             before->newest_bazel != after->newest_bazel));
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
               !changes_find(evidence_changes(group, shown->before), CHANGE_VARIABLE);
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

Support version_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!version_differs(group, shown->before) || !follows_version(group, shown))
        return SUPPORT_NONE;
    *proposal = version_diagnose(group, shown->before);
    return SUPPORT_RECORDED;
}
