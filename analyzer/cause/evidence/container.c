// What differs between two containers: the container itself, its image, its -e
// variables, its user, or where the workspace is mounted.
#include "../past.h"
#include "bzwhy/rules/file_roles.h"
#include "evidence.h"

static Diagnosis diagnose_change(const Group *group, Reason reason, BuildChanges changes) {
    Diagnosis diagnosis = proposal_start(group, reason);
    diagnosis.changes = changes;
    return diagnosis;
}

static void note_cache(const Group *group, Diagnosis *diagnosis) {
    const Action *action = group_action(group, 0);
    if (!action->spawn->key || !action->baseline)
        return;
    bool was_cached = action->baseline->key;
    note_add(group, diagnosis,
             (Note){.kind = was_cached ? NOTE_CONTAINER_MISSED : NOTE_CONTAINER_UNCACHED});
    diagnosis->remedy.kind = was_cached ? REMEDY_SAME_CONTAINER_CACHE : REMEDY_CACHED_NOW;
}

static bool diagnose_empty_base(const Group *group, const Run *before, Diagnosis *proposal) {
    const Build *then = &before->build, *now = &group->inquiry->after->build;
    const BuildChanges *changes = past_changes(group->inquiry, before);
    const BuildChange *move = changes_find(changes, CHANGE_USER);
    move = move ? move : changes_find(changes, CHANGE_WORKSPACE);
    BuildChange fresh = {.kind = CHANGE_CONTAINER,
                         .name = "",
                         .before = then->container.id,
                         .after = now->container.id};
    if (move && then->container.id)
        *proposal = diagnose_change(group, REASON_CONTAINER_MOVED, changes_of(group, *move));
    else if (!strings_equal(fresh.before, fresh.after))
        *proposal = diagnose_change(group, REASON_FRESH_CONTAINER, changes_of(group, fresh));
    else
        return false;
    note_cache(group, proposal);
    return true;
}

Support container_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Build *now = &group->inquiry->after->build;
    if (!now->container.id || !shown->before || now->base_state != BASE_MISSING ||
        !(evidence_is_unchanged(group) || group->kind == CAUSE_OUTPUT_BASE))
        return SUPPORT_NONE;
    BuildChanges image = evidence_changes_of(group, shown->before, CHANGE_IMAGE);
    if (group->inquiry->explanation->uses_cache && image.count) {
        *proposal = diagnose_change(group, REASON_OTHER_IMAGE, image);
        return SUPPORT_RECORDED;
    }
    if (!diagnose_empty_base(group, shown->before, proposal))
        return SUPPORT_NONE;
    if (image.count)
        note_add(group, proposal, (Note){.kind = NOTE_IMAGE_TOO, .changes = image});
    return SUPPORT_RECORDED;
}

static bool note_variable(const Group *group, Diagnosis *winner, const char *name) {
    BuildChange change = {
        .kind = CHANGE_VARIABLE,
        .name = name,
        .before = variables_get(&winner->before->build.container.variables, name),
        .after = variables_get(&group->inquiry->after->build.container.variables, name)};
    if (strings_equal(change.before, change.after))
        return false;
    note_add(group, winner,
             (Note){.kind = NOTE_CONTAINER_CHANGE, .changes = changes_of(group, change)});
    return true;
}

// Whether some value held the old user or path, and now holds the new in its place.
static bool follows(const Diagnosis *winner, const BuildChange *cause) {
    vec_each (change, &winner->changes)
        if (cause && change->before && change->after && strstr(change->before, cause->before) &&
            strstr(change->after, cause->after) && !strstr(change->before, cause->after))
            return true;
    return false;
}

static void note_differences(const Group *group, Diagnosis *winner) {
    enum { MOST_VARIABLES = 2 };
    CauseKind kind = winner->kind;
    size_t named = 0;
    if (kind == CAUSE_ENV || kind == CAUSE_TOOLCHAIN)
        vec_each (change, &winner->changes)
            named += named < MOST_VARIABLES && note_variable(group, winner, change->name);
    if (named || (kind == CAUSE_TOOLCHAIN && note_variable(group, winner, "CC")))
        return;
    const BuildChanges *changes = past_changes(group->inquiry, winner->before);
    const BuildChange *cause = changes_find(changes, CHANGE_WORKSPACE);
    cause = follows(winner, cause) ? cause : changes_find(changes, CHANGE_USER);
    if (!follows(winner, cause)) {
        bool from_image =
            kind == CAUSE_TOOLCHAIN || kind == CAUSE_ENV || kind == CAUSE_BAZEL_VERSION;
        cause = from_image ? changes_find(changes, CHANGE_IMAGE) : NULL;
    }
    if (cause)
        note_add(group, winner,
                 (Note){.kind = NOTE_CONTAINER_CHANGE, .changes = changes_of(group, *cause)});
}

void container_remark(const Group *group, Diagnosis *winner) {
    if (!group->inquiry->after->build.container.id || !winner->before ||
        !winner->before->build.container.id || cause_is_lost_result(winner->kind))
        return;
    if (winner->reason != REASON_STAMP)
        note_differences(group, winner);
    else if (file_stamp(str(winner->changes.items->name)) == STAMP_STABLE &&
             changes_find(past_changes(group->inquiry, winner->before), CHANGE_CONTAINER))
        note_add(group, winner, (Note){.kind = NOTE_OTHER_HOST_NAME});
}
