// The diagnosis of a group whose findings belong to updates.
#include "../past.h"
#include "../shown/shown.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/repository_name.h"
#include "repositories.h"

BuildChange repository_change(const Group *group, Str repository, const Fetching *fetching) {
    Str name = repository_short_name(repository);
    BuildChange change = {.kind = CHANGE_REPOSITORY,
                          .name = arena_printf(group->inquiry->arena, "@%.*s", STR_ARG(name))};
    vec_each (refetch, &fetching->triggers)
        if (refetch->trigger == TRIGGER_VERSION)
            change.before = refetch->before, change.after = refetch->after;
    return change;
}

uint64_t repositories_fingerprint(const Diagnosis *diagnosis) {
    uint64_t sum = 0;
    vec_each (change, &diagnosis->changes)
        if (change->kind == CHANGE_REPOSITORY)
            sum += hash_pair(hash_str(str("repository")), hash_str(str(change->name)));
    return sum;
}

static void add_update(const Group *group, const Finding *finding, Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Run *run = inquiry->after;
    const Update *update = &inquiry->updates.items[finding->update - 1];
    Str repository = run_str(run, update->repository);
    const Action *action = &inquiry->actions[finding->spawn];
    Fetching fetching = fetching_since(inquiry, past_baseline(inquiry, action), repository);
    BuildChange change = repository_change(group, repository, &fetching);
    if (update->package) {
        if (!str_equal(run_str(run, update->package), repository_short_name(repository)))
            change.name = run_text(run, update->package);
        change.before = run_text(run, update->before);
        change.after = run_text(run, update->after);
    } else if (update->same_files) {
        change.before = arena_printf(inquiry->arena, "@@%s", run_text(run, update->old_repository));
        change.after = arena_printf(inquiry->arena, "@@%s", repository.data);
    }
    if (!diagnosis->changes.count && repository.size)
        note_add(group, diagnosis, (Note){.kind = NOTE_REPOSITORY, .text = repository.data});
    change_add(group, diagnosis, change);
    if (!update->same_files)
        fetching_explain(group, &fetching, diagnosis);
}

static void add_files(const Group *group, Diagnosis *diagnosis) {
    Indexes seen = {0};
    vec_each (each, &group->findings) {
        const Difference *what = &(*each)->what;
        Str path =
            what->kind == DIFFERENCE_INPUT ? run_str(group->inquiry->after, what->name) : str("");
        if (path_repository(path).size && !path_is_output(path) &&
            indexes_visit(&seen, what->name, true))
            change_add(group, diagnosis, finding_change(group, *each));
    }
    vec_close(&seen);
}

Diagnosis updates_diagnose(const Group *group) {
    const Update *updates = group->inquiry->updates.items;
    bool renamed = true;
    vec_each (finding, &group->findings)
        renamed &= updates[(*finding)->update - 1].same_files;
    Diagnosis diagnosis =
        proposal_start(group, renamed ? REASON_REPOSITORY_RENAMED : REASON_REPOSITORY_CHANGED);
    Indexes seen = {0};
    vec_each (finding, &group->findings)
        if (indexes_visit(&seen, (*finding)->update, true))
            add_update(group, *finding, &diagnosis);
    vec_close(&seen);
    if (!renamed && !(group->inquiry->after->lacks & LACKS_DIGESTS))
        add_files(group, &diagnosis);
    diagnosis.fingerprint = repositories_fingerprint(&diagnosis);
    return diagnosis;
}
