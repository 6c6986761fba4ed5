// A rule that probes the machine, as TensorFlow's does for CUDA, writes a toolchain's files and
// the flags that others load. In a log that looks like a new compiler or an edited BUILD file.
// Without a log, nothing shows any repository's files.
#include "../past.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "repositories.h"

static Diagnosis blame_repository(const Group *group, const Diagnosis *shown,
                                  const Fetching *fetching) {
    const char *repository = fetching->triggers.items->repository;
    Diagnosis diagnosis = proposal_start(group, REASON_REPOSITORY_CHANGED);
    note_add(group, &diagnosis, (Note){.kind = NOTE_REPOSITORY, .text = repository});
    change_add(group, &diagnosis, repository_change(group, str(repository), fetching));
    fetching_explain(group, fetching, &diagnosis);
    vec_each (change, &shown->changes)
        if (change->kind != CHANGE_VARIABLE)
            change_add(group, &diagnosis, *change);
    diagnosis.fingerprint = repositories_fingerprint(&diagnosis);
    return diagnosis;
}

static Support propose_for_files(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Inquiry *inquiry = group->inquiry;
    const Build *then = past_baseline(inquiry, group_action(group, 0));
    Str last = str("");
    vec_each (file, &shown->changes) {
        Str repository = file->kind == CHANGE_FILE ? path_repository(str(file->name)) : last;
        if (str_equal(repository, last))
            continue;
        Fetching fetching = fetching_since(inquiry, then, last = repository);
        if (!fetching.triggers.count || fetching.triggers.items->trigger >= TRIGGER_RULE)
            continue;
        if (fetching.triggers.items->trigger == TRIGGER_VARIABLE) {
            *proposal = blame_repository(group, shown, &fetching);
            return SUPPORT_MATCHED;
        }
        *proposal = proposal_copy(shown);
        fetching_explain(group, &fetching, proposal);
        return SUPPORT_INDIRECT;
    }
    return SUPPORT_NONE;
}

// Whether the variable's new value took the place of its old one in every change.
static bool spells_out(const BuildChanges *changes, const Refetch *variable) {
    if (variable->trigger != TRIGGER_VARIABLE || !variable->before || !variable->after ||
        strlen(variable->before) < 2 || strlen(variable->after) < 2)
        return false;
    vec_each (change, changes)
        if ((change->before && !strstr(change->before, variable->before)) ||
            (change->after && !strstr(change->after, variable->after)))
            return false;
    return changes->count > 0;
}

static Str own_repository(const Group *group) {
    const Run *run = group->inquiry->after;
    return path_repository(run_str(run, spawn_main_output(run, group->extent.sample)));
}

// Of AFTER's own, the one that an action of the group is in, or else the first.
static const Refetch *choose_refetch(const Group *group) {
    const Run *run = group->inquiry->after;
    Str own = own_repository(group);
    const Refetch *chosen = NULL;
    vec_each (refetch, &run->build.refetches)
        if (refetch->trigger != TRIGGER_NOTHING && (!chosen || str_is(own, refetch->repository)))
            chosen = refetch;
    return chosen;
}

static bool made_repository_stale(const Inquiry *inquiry, const char *file) {
    Timeline past = past_builds(inquiry);
    vec_each (build, &past)
        vec_each (refetch, &build->refetches)
            if (strings_equal(refetch->name, file))
                return true;
    return false;
}

static bool only_repo_env_differs(const Group *group, const Diagnosis *shown) {
    const BuildChanges *changes = past_changes(group->inquiry, shown->before);
    vec_each (change, changes)
        if (strcmp(change->name, "repo_env") != 0)
            return false;
    return changes->count > 0;
}

// Where the evidence has no inputs, an edit to a lock file is taken for one to a source.
static bool has_no_better_reason(const Group *group, const Diagnosis *shown,
                                 const Refetch *refetch) {
    if (group->kind == CAUSE_FLAG)
        return refetch->trigger == TRIGGER_VARIABLE && only_repo_env_differs(group, shown) &&
               !repository_is_detected_compiler(str(refetch->repository));
    if (group->kind != CAUSE_SOURCE)
        return group->kind == CAUSE_INPUTS || group->kind == CAUSE_UNKNOWN;
    vec_each (file, &shown->changes)
        if (!made_repository_stale(group->inquiry, file->name))
            return false;
    return true;
}

static Support propose_unseen(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Refetch *refetch = choose_refetch(group);
    if (!refetch || !has_no_better_reason(group, shown, refetch))
        return SUPPORT_NONE;
    Fetching fetching = fetching_since(group->inquiry, NULL, str(refetch->repository));
    *proposal = blame_repository(group, &(Diagnosis){0}, &fetching);
    proposal->confidence = CONFIDENCE_LIKELY;
    // Any of the others may be the one that they read.
    const char *last = refetch->repository;
    bool is_own = str_is(own_repository(group), last);
    vec_each (other, &group->inquiry->after->build.refetches) {
        if (is_own || other <= refetch || other->trigger == TRIGGER_NOTHING ||
            strcmp(other->repository, last) == 0)
            continue;
        last = other->repository;
        change_add(group, proposal, repository_change(group, str(last), &(Fetching){0}));
        proposal->confidence = CONFIDENCE_POSSIBLE;
    }
    return group->kind == CAUSE_FLAG ? SUPPORT_MATCHED : SUPPORT_RECORDED;
}

Support configured_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    const Inquiry *inquiry = group->inquiry;
    if (inquiry->after->lacks & LACKS_COMMANDS)
        return propose_unseen(group, shown, proposal);
    if (group->kind == CAUSE_TOOLCHAIN && !changes_find(&shown->changes, CHANGE_PROGRAM))
        return propose_for_files(group, shown, proposal);
    vec_each (refetch, &inquiry->after->build.refetches)
        if (group->kind == CAUSE_FLAG && spells_out(&shown->changes, refetch)) {
            Fetching fetching = fetching_since(inquiry, NULL, str(refetch->repository));
            *proposal = blame_repository(group, shown, &fetching);
            proposal->confidence = CONFIDENCE_LIKELY;
            return SUPPORT_RECORDED;
        }
    return SUPPORT_NONE;
}
