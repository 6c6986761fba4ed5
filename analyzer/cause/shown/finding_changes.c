// Findings as the changes that a diagnosis lists.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/rules/c_flags.h"
#include "shown.h"

static ChangeKind change_kind(DifferenceKind kind) {
    switch (kind) {
    case DIFFERENCE_PROGRAM:
        return CHANGE_PROGRAM;
    case DIFFERENCE_ARGUMENT:
        return CHANGE_ARGUMENT;
    case DIFFERENCE_SCRIPT:
        return CHANGE_SCRIPT;
    case DIFFERENCE_ORDER:
        return CHANGE_ORDER;
    case DIFFERENCE_ENV:
        return CHANGE_VARIABLE;
    case DIFFERENCE_PLATFORM:
        return CHANGE_PROPERTY;
    case DIFFERENCE_CONFIGURATION:
        return CHANGE_DIRECTORY;
    case DIFFERENCE_INPUT:
        return CHANGE_FILE;
    case DIFFERENCE_SYSTEM_FILE:
        return CHANGE_TOOL;
    default:
        return CHANGE_SETTING;
    }
}

BuildChange finding_change(const Group *group, const Finding *finding) {
    const Run *run = group->inquiry->after;
    const Difference *what = &finding->what;
    return (BuildChange){.kind = change_kind(what->kind),
                         .name = what->name == ABSENT ? "" : run_text(run, what->name),
                         .before = what->before == ABSENT ? NULL : run_text(run, what->before),
                         .after = what->after == ABSENT ? NULL : run_text(run, what->after)};
}

BuildChanges findings_by_name(const Group *group, CauseKind kind) {
    BuildChanges changes = {0};
    Indexes seen = {0};
    vec_each (finding, &group->findings)
        if ((*finding)->kind == kind && indexes_visit(&seen, (*finding)->what.name, true))
            arena_push(group->inquiry->arena, &changes, finding_change(group, *finding));
    vec_close(&seen);
    return changes;
}

void arguments_add(const Group *group, Diagnosis *diagnosis) {
    Map change_by_name = {0};
    vec_each (finding, &group->findings) {
        const Difference *what = &(*finding)->what;
        if (what->kind != DIFFERENCE_ARGUMENT)
            continue;
        Str flag = finding_argument(group->inquiry, *finding), name = c_flag_name(flag);
        bool added = what->before == ABSENT;
        uint32_t *last = map_slot(&change_by_name, hash_str(name));
        BuildChange *change = *last ? &diagnosis->changes.items[*last - 1] : NULL;
        if (!change || (added ? change->after : change->before)) {
            change_add(group, diagnosis,
                       (BuildChange){.kind = CHANGE_ARGUMENT,
                                     .repeated = true,
                                     .name = arena_str(group->inquiry->arena, name)});
            *last = (uint32_t)diagnosis->changes.count;
            change = vec_last(&diagnosis->changes);
        }
        *(added ? &change->after : &change->before) = flag.data;
        change->repeated &= what->repeated;
    }
    map_close(&change_by_name);
}
