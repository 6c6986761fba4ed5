// Spawns that no earlier Run has: known to be new, or with no baseline to compare with.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

static Diagnosis list_owners(const Group *group, Reason reason) {
    Diagnosis diagnosis = proposal_start(group, reason);
    Indexes seen = {0};
    // What was asked for runs last.
    for (size_t i = group->spawns.count; i-- > 0;) {
        const Spawn *spawn = group_action(group, i)->spawn;
        if (spawn->label && !indexes_visit(&seen, spawn->label, true))
            continue;
        Str owner = spawn_owner(group->inquiry->after, spawn);
        const char *name = arena_str(group->inquiry->arena, owner);
        change_add(group, &diagnosis,
                   (BuildChange){.kind = CHANGE_TARGET, .name = name, .after = name});
    }
    vec_close(&seen);
    return diagnosis;
}

Diagnosis new_targets_diagnose(const Group *group) {
    Diagnosis diagnosis = list_owners(group, REASON_NEW_TARGETS);
    Id twin = group_difference(group)->before;
    if (group->extent.label && twin && twin != ABSENT)
        note_add(group, &diagnosis,
                 (Note){.kind = NOTE_OLD_NAME, .text = run_text(group->inquiry->after, twin)});
    else if (group->inquiry->guesses_new_spawns)
        note_add(group, &diagnosis, (Note){.kind = NOTE_MAYBE_NOT_NEW});
    return diagnosis;
}

static bool has_added(const Run *run, const Spawn *spawn, const Difference *what) {
    if (what->kind == DIFFERENCE_ENV)
        return run_lookup(run, spawn->env, run_text(run, what->name)) == what->after;
    vec_each (argument, &spawn->args)
        if (*argument == what->after)
            return true;
    return false;
}

// The spawns cannot be compared, but they may carry what others are known to have gained.
static void note_new_setting(const Group *group, Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    const Finding *suspect = NULL;
    vec_each (finding, &group->inquiry->findings)
        if ((finding->what.kind == DIFFERENCE_ARGUMENT || finding->what.kind == DIFFERENCE_ENV) &&
            finding->what.after != ABSENT && (!suspect || finding->spawns > suspect->spawns))
            suspect = finding;
    uint32_t count = 0;
    for (size_t i = 0; suspect && i < group->spawns.count; i++)
        count += has_added(run, group_action(group, i)->spawn, &suspect->what);
    if (count)
        note_add(group, diagnosis,
                 (Note){.kind = NOTE_SHARES_NEW_SETTING,
                        .count = count,
                        .text = run_text(run, suspect->what.name ? suspect->what.name
                                                                 : suspect->what.after)});
}

// For each set, a source below it whose digest an earlier Run has otherwise; or 0.
static Id *find_edited_sources(const Inquiry *inquiry) {
    const Run *after = inquiry->after;
    Indexes digest_by_path = {0};
    for (const Run *run = inquiry->diff->runs; run < after; run++)
        vec_each (file, &run->files)
            *indexes_at(&digest_by_path, file->path) = file->digest;
    Id *edited = memory_alloc(after->sets.count, sizeof *edited);
    for (size_t i = 0; i < after->sets.count; i++) {
        vec_each (index, &after->sets.items[i].files) {
            const File *file = &after->files.items[*index];
            Id old = *indexes_at(&digest_by_path, file->path);
            if (old && old != file->digest && !path_is_output(run_str(after, file->path)))
                edited[i] = file->path;
        }
        vec_each (member, &after->sets.items[i].sets)
            edited[i] = edited[*member] ? edited[*member] : edited[i];
    }
    vec_close(&digest_by_path);
    return edited;
}

// Or they may read a file that is known to have been edited since.
static void note_edited_source(const Group *group, Diagnosis *diagnosis) {
    Id *edited = find_edited_sources(group->inquiry);
    Indexes readers = {0};
    Id suspect = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < group->spawns.count; i++) {
        Id path = edited[group_action(group, i)->spawn->inputs];
        if (path && ++*indexes_at(&readers, path) > most)
            suspect = path, most++;
    }
    if (suspect)
        note_add(group, diagnosis,
                 (Note){.kind = NOTE_READS_EDITED_FILE,
                        .text = run_text(group->inquiry->after, suspect),
                        .count = most});
    vec_close(&readers);
    free(edited);
}

Diagnosis no_baseline_diagnose(const Group *group) {
    Diagnosis diagnosis = list_owners(group, REASON_NO_BASELINE);
    note_new_setting(group, &diagnosis);
    note_edited_source(group, &diagnosis);
    return diagnosis;
}
