// Targets gained or lost deps, or were renamed.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

// For each set, how many files are below it, those that it has twice counted twice.
static double *count_inputs(const Run *run) {
    double *counts = memory_alloc(run->sets.count, sizeof *counts);
    for (size_t i = 0; i < run->sets.count; i++) {
        counts[i] = run->sets.items[i].files.count;
        vec_each (member, &run->sets.items[i].sets)
            counts[i] += counts[*member];
    }
    return counts;
}

// A dep reaches all that depend on the target that gained it. That target is the first to be
// built, except that C compiles wait for nothing; there it has the fewest headers.
static void find_dependents(const Group *group, const Spawn **dependents) {
    Inquiry *inquiry = group->inquiry;
    const Run *run = inquiry->after;
    uint64_t *bits = memory_alloc(inquiry->findings.count, sizeof *bits);
    Reach *reach = memory_alloc(inquiry->action_count, sizeof *reach);
    double *counts = count_inputs(run);
    for (size_t i = 0; i < group->findings.count && i < MOST_GROUPS; i++)
        bits[group->findings.items[i] - inquiry->findings.items] = UINT64_C(1) << i;
    spread_findings(inquiry, bits, reach);
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        const Spawn *spawn = inquiry->actions[i].spawn;
        for (uint64_t left = inquiry->actions[i].baseline ? reach[i].direct : 0; left;) {
            const Spawn **best = &dependents[bits_take(&left)];
            if (!*best ||
                (spawn_compiles_c(run, spawn) && (!spawn_compiles_c(run, *best) ||
                                                  counts[spawn->inputs] < counts[(*best)->inputs])))
                *best = spawn;
        }
    }
    free(counts);
    free(reach);
    free(bits);
}

static bool is_rename(const Finding *finding) {
    return !CAME_OR_WENT(&finding->what);
}

Diagnosis dependencies_diagnose(const Group *group) {
    const Run *run = group->inquiry->after;
    Arena *arena = group->inquiry->arena;
    bool renames = is_rename(group->findings.items[0]);
    Diagnosis diagnosis =
        proposal_start(group, renames ? REASON_RENAMED_TARGETS : REASON_DEPENDENCIES);
    const Spawn *dependents[MOST_GROUPS] = {0};
    find_dependents(group, dependents);
    Note brought = {.kind = NOTE_DEPS_BROUGHT};
    // What is only brought along comes last.
    for (int indirect = 0; indirect < 2; indirect++)
        for (size_t i = 0; i < group->findings.count; i++) {
            const Finding *finding = group->findings.items[i];
            if ((finding->indirect && !renames) != indirect ||
                finding->what.kind != DIFFERENCE_DEPENDENCY)
                continue;
            const Spawn *dependent = i < MOST_GROUPS && dependents[i]
                                         ? dependents[i]
                                         : &run->spawns.items[finding->spawn];
            Str owner = spawn_owner(run, dependent);
            BuildChange change = finding_change(group, finding);
            change.kind = CHANGE_TARGET;
            change.name = renames ? change.after : arena_str(arena, owner);
            if (indirect && diagnosis.changes.count)
                arena_push(arena, &brought.names, change_value(&change));
            else
                change_add(group, &diagnosis, change);
        }
    if (brought.names.count)
        note_add(group, &diagnosis, brought);
    return diagnosis;
}
