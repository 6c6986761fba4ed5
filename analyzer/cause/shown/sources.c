// Source files were edited, added or removed, in the workspace or in an external repository.
#include "../past.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/rules/file_roles.h"
#include "shown.h"

// An earlier source with the contents of the one at `path`, which this build does not read; or 0.
static Id find_old_name(const Inquiry *inquiry, Id path) {
    const Run *after = inquiry->after;
    Id digest = 0, found = 0;
    vec_each (file, &after->files)
        digest = file->path == path ? file->digest : digest;
    for (const Run *run = inquiry->diff->runs; digest && run < after; run++)
        vec_each (file, &run->files)
            if (file->digest == digest && !path_is_output(run_str(run, file->path)))
                found = file->path;
    vec_each (file, &after->files)
        found = file->path == found ? 0 : found;
    return found;
}

static void find_commits(const Group *group, Diagnosis *diagnosis) {
    enum { CREDITED_FILES = 3 };
    const Inquiry *inquiry = group->inquiry;
    const Build *now = &inquiry->after->build,
                *then = past_baseline(inquiry, group_action(group, 0));
    if (!inquiry->options->find_commits || !then || now->container.id)
        return;
    Strings paths = {0};
    for (size_t i = 0; i < diagnosis->changes.count && i < CREDITED_FILES; i++)
        arena_push(inquiry->arena, &paths, diagnosis->changes.items[i].name);
    diagnosis->commits = inquiry->options->find_commits(now->workspace, then->git_commit,
                                                        now->git_commit, paths, inquiry->arena);
    for (size_t i = 0; inquiry->secrets && i < diagnosis->commits.count; i++) {
        FileCommits *commits = &diagnosis->commits.items[i];
        commits->subject = mask_text(commits->subject, inquiry->secrets, inquiry->arena);
    }
}

Diagnosis sources_diagnose(const Group *group) {
    const Run *after = group->inquiry->after;
    Diagnosis diagnosis = proposal_start(group, REASON_SOURCES);
    file_costs_find(group, &diagnosis);
    const BuildChanges *files = &diagnosis.changes;
    Str repository = path_repository(str(files->count ? files->items->name : ""));
    bool external = repository.size, litter = true;
    vec_each (file, files) {
        external &= str_equal(path_repository(str(file->name)), repository);
        litter &= file_is_runtime_litter(str(file->name));
    }
    if (external) {
        note_add(group, &diagnosis, (Note){.kind = litter ? NOTE_RUNTIME_LITTER : NOTE_EXTERNAL});
        return diagnosis;
    }
    diagnosis.remedy.kind = REMEDY_INTENDED;
    find_commits(group, &diagnosis);
    interfaces_note(group, &diagnosis);
    moves_note(group, &diagnosis);
    Id old = files->count == 1 && !files->items->before
                 ? find_old_name(group->inquiry, pool_find(after->pool, str(files->items->name)))
                 : 0;
    if (old)
        note_add(group, &diagnosis, (Note){.kind = NOTE_OLD_NAME, .text = run_text(after, old)});
    return diagnosis;
}
