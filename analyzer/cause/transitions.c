// Tells a rule's transition, which builds some targets a second time, from an option that moves
// the whole build.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

// Marks the directories that targets of the workspace moved into, and returns whether each move
// only added a transition's hash. A rule set may move its own targets for any option.
static bool mark_destinations(const Group *group, Indexes *is_destination) {
    const Run *run = group->inquiry->after;
    bool only_hashes = true;
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Action *action = group_action(group, i);
        if (!action->baseline || action->builds_tool ||
            spawn_label(run, action->spawn).repository.size)
            continue;
        Str from = spawn_configuration(run, action->baseline);
        Str to = spawn_configuration(run, action->spawn);
        if (str_equal(from, to))
            continue;
        *indexes_at(is_destination, pool_intern(run->pool, to)) = true;
        only_hashes &= configuration_has_transition(to) && !configuration_has_transition(from) &&
                       str_equal(configuration_mode(from), configuration_mode(to));
    }
    return only_hashes;
}

static bool is_in(const Run *run, Indexes *is_destination, Str configuration) {
    return *indexes_at(is_destination, pool_find(run->pool, configuration));
}

// For each set, whether a file below it is in one of those directories, or is a link to one.
static bool *find_readers(const Run *run, Indexes *is_destination) {
    Indexes target_by_link = {0};
    vec_each (symlink, &run->symlinks)
        *indexes_at(&target_by_link, symlink->path) = symlink->target;
    bool *reads = memory_alloc(run->sets.count, sizeof *reads);
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files) {
            Id path = run->files.items[*file].path, target = *indexes_at(&target_by_link, path);
            reads[i] |= is_in(run, is_destination,
                              path_configuration(run_str(run, target ? target : path)));
        }
        vec_each (member, &set->sets)
            reads[i] |= reads[*member];
        vec_each (tree, &set->trees)
            reads[i] |= reads[run->trees.items[*tree].files];
    }
    vec_close(&target_by_link);
    return reads;
}

// The first action that stayed outside and reads what moved.
static const Spawn *find_rule(const Inquiry *inquiry, Indexes *is_destination) {
    const Run *run = inquiry->after;
    const Spawn *rule = NULL;
    bool *reads = NULL;
    for (const Action *action = inquiry->actions;
         !rule && action < inquiry->actions + inquiry->action_count; action++) {
        Str configuration = spawn_configuration(run, action->spawn);
        if (action->builds_tool || !configuration.size || is_in(run, is_destination, configuration))
            continue;
        reads = reads ? reads : find_readers(run, is_destination);
        rule = reads[action->spawn->inputs] ? action->spawn : NULL;
    }
    free(reads);
    return rule;
}

Transition group_find_transition(const Group *group) {
    Transition transition = {0};
    Indexes is_destination = {0};
    bool only_hashes =
        group->kind == CAUSE_CONFIGURATION &&
        !configuration_is_tool(run_str(group->inquiry->after, group_difference(group)->after)) &&
        mark_destinations(group, &is_destination);
    if (is_destination.count) {
        transition.rule = find_rule(group->inquiry, &is_destination);
        transition.found = only_hashes || transition.rule;
    }
    vec_close(&is_destination);
    return transition;
}
