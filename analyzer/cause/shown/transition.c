// A rule's transition gave its deps another output directory, so they were built a second time.
#include "bzwhy/base/hash.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

// The targets that moved, the workspace's first and of those the last built. Also notes where to.
static void note_targets(const Group *group, Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    Arena *arena = group->inquiry->arena;
    Note targets = {.kind = NOTE_BUILT_TWICE};
    Indexes seen = {0};
    for (int external = 0; external < 2; external++)
        for (size_t i = group->spawns.count; i-- > 0;) {
            const Action *action = group_action(group, i);
            Str to = spawn_configuration(run, action->spawn),
                owner = spawn_owner(run, action->spawn);
            Str from = action->baseline ? spawn_configuration(run, action->baseline) : to;
            if (str_equal(from, to) || str_starts(owner, "@") != external ||
                !indexes_visit(&seen, pool_intern(run->pool, owner), true))
                continue;
            arena_push(arena, &targets.names, arena_str(arena, owner));
            if (!diagnosis->changes.count)
                change_add(group, diagnosis,
                           (BuildChange){.kind = CHANGE_DIRECTORY,
                                         .name = "",
                                         .before = arena_str(arena, from),
                                         .after = arena_str(arena, to)});
        }
    note_add(group, diagnosis, targets);
    vec_close(&seen);
}

Diagnosis transition_diagnose(const Group *group) {
    Diagnosis diagnosis = proposal_start(group, REASON_TRANSITION);
    note_targets(group, &diagnosis);
    command_changes_add(group, &diagnosis);
    if (group->option && group->option->attribute)
        language_option_note(group, &diagnosis, NULL);
    if (group->transition.rule) {
        Str rule = spawn_owner(group->inquiry->after, group->transition.rule);
        note_add(
            group, &diagnosis,
            (Note){.kind = NOTE_TRANSITION_RULE, .text = arena_str(group->inquiry->arena, rule)});
        diagnosis.fingerprint =
            hash_pair(hash_str(str(reason_name(REASON_TRANSITION))), hash_str(rule));
    }
    return diagnosis;
}
