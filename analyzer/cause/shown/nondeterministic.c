// The same command on the same inputs gave another result.
#include "bzwhy/rules/spawn.h"
#include "shown.h"

static const char *digest_of(const Run *run, const Spawn *spawn, Id path) {
    vec_each (file, &spawn->produced)
        if (run->files.items[*file].path == path)
            return run_text(run, run->files.items[*file].digest);
    return NULL;
}

static Diagnosis diagnose_flaky(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    Diagnosis diagnosis = proposal_start(group, REASON_FLAKY);
    vec_each (finding, &group->findings) {
        const Action *action = &inquiry->actions[(*finding)->spawn];
        Str owner = spawn_owner(inquiry->after, action->spawn);
        change_add(
            group, &diagnosis,
            (BuildChange){.kind = CHANGE_EXIT_CODE,
                          .name = arena_str(inquiry->arena, owner),
                          .before = arena_printf(inquiry->arena, "%d", action->baseline->exit_code),
                          .after = arena_printf(inquiry->arena, "%d", action->spawn->exit_code)});
    }
    return diagnosis;
}

// When most compiles by one system compiler change at once, the compiler did.
static bool suspects_compiler(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    const Spawn *sample = group->extent.sample;
    if (group->spawns.count < 2 || !spawn_main_source(inquiry->after, sample) ||
        !str_starts(run_str(inquiry->after, sample->args.items[0]), "/"))
        return false;
    size_t reproduced = 0;
    vec_each (finding, &inquiry->findings) {
        const Action *action = &inquiry->actions[finding->spawn];
        reproduced += finding->kind == CAUSE_SAME_KEY && action->reran &&
                      action->spawn->mnemonic == sample->mnemonic;
    }
    return group->spawns.count > reproduced;
}

Diagnosis nondeterministic_diagnose(const Group *group) {
    const Inquiry *inquiry = group->inquiry;
    if (group_difference(group)->kind == DIFFERENCE_EXIT_CODE)
        return diagnose_flaky(group);
    Diagnosis diagnosis = proposal_start(group, suspects_compiler(group) ? REASON_COMPILER_SUSPECTED
                                                                         : REASON_UNREPRODUCIBLE);
    vec_each (finding, &group->findings) {
        const Action *action = &inquiry->actions[(*finding)->spawn];
        Id path = (*finding)->what.name;
        if (path)
            change_add(
                group, &diagnosis,
                (BuildChange){.kind = CHANGE_OUTPUT,
                              .name = run_text(inquiry->after, path),
                              .before = digest_of(action->baseline_run, action->baseline, path),
                              .after = digest_of(inquiry->after, action->spawn, path)});
    }
    if (inquiry->options->contents.load)
        partings_find(group, &diagnosis);
    return diagnosis;
}
