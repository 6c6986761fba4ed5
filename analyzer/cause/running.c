#include "running.h"
#include "past.h"

#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "evidence/evidence.h"

// False if the command line cannot undo a change.
static bool add_restorers(const BuildChanges *changes, Warning *warning, Arena *arena) {
    vec_each (change, changes) {
        if (change->kind == CHANGE_BAZEL)
            return false;
        if (change->kind == CHANGE_VARIABLE)
            arena_push(arena, &warning->changes, *change);
        if (change->kind != CHANGE_OPTION || option_was_typed(change->origin.root))
            continue;
        const Option *old = change->origin.before;
        if (!old)
            return false;
        if (!option_was_typed(old))
            arena_push(arena, &warning->words, old->text);
    }
    return true;
}

static bool can_be_typed(const Warning *warning) {
    vec_each (word, &warning->words)
        if (secrets_is_masked(str(*word)))
            return false;
    vec_each (change, &warning->changes)
        if (!environment_name_is_plain(change->name) ||
            (change->before && secrets_is_masked(str(change->before))))
            return false;
    return true;
}

Warning running_warn(Inquiry *inquiry) {
    const Warning plain = {.kind = WARNING_RUNNING};
    const Diagnosis *first = inquiry->explanation->diagnoses.items;
    const Build *now = &inquiry->after->build;
    if (!inquiry->explanation->diagnoses.count || !first->before ||
        (!first->options.count && first->kind != CAUSE_ENV))
        return plain;
    Warning warning = plain;
    Arena *arena = inquiry->arena;
    arena_push(arena, &warning.words, now->command);
    options_add_typed(&first->before->build.options, true, arena, &warning.words);
    options_add_typed(&now->options, false, arena, &warning.words);
    if (!add_restorers(past_changes(inquiry, first->before), &warning, arena))
        return plain;
    bool excludes = false;
    vec_each (target, &now->targets)
        excludes |= **target == '-';
    if (excludes)
        arena_push(arena, &warning.words, "--");
    vec_each (target, &now->targets)
        arena_push(arena, &warning.words, *target);
    return can_be_typed(&warning) ? warning : plain;
}
