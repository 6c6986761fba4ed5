// Works out, from which group each finding is in, each group's spawns and costs.
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

static int compare_findings(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left, *b = *(const Finding *const *)right;
    return a->spawns != b->spawns ? COMPARE(b->spawns, a->spawns) : COMPARE(a, b);
}

static void charge(Inquiry *inquiry, uint32_t spawn) {
    const Action *action = &inquiry->actions[spawn];
    Reach reach = inquiry->reach[spawn];
    for (uint64_t bits = reach.total; bits;) {
        Group *group = &inquiry->groups[bits_take(&bits)];
        cost_add(&group->cost.total, action->spawn);
        if (reach.direct & group_bit(group)) {
            cost_add(&group->cost.direct, action->spawn);
            vec_push(&group->spawns, spawn);
        }
        if (reach.total == group_bit(group))
            cost_add(&group->cost.sole, action->spawn);
        if (action->same_outputs)
            cost_add(&group->cost.wasted, action->spawn);
        if (action->builds_tool)
            cost_add(&group->cost.tools, action->spawn);
    }
}

static void measure_extent(Group *group) {
    const Inquiry *inquiry = group->inquiry;
    bool only_hits = group->spawns.count == 0;
    for (uint32_t i = 0; only_hits && i < inquiry->action_count; i++)
        if (inquiry->reach[i].direct & group_bit(group))
            vec_push(&group->spawns, i);
    Extent *extent = &group->extent;
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Action *action = group_action(group, i);
        const Spawn *spawn = action->spawn;
        if (i == 0)
            *extent = (Extent){.sample = spawn, .mnemonic = spawn->mnemonic, .label = spawn->label};
        extent->mnemonic = extent->mnemonic == spawn->mnemonic ? spawn->mnemonic : 0;
        extent->label = extent->label == spawn->label ? spawn->label : 0;
        extent->tools += action->builds_tool;
        extent->count++;
    }
    extent->tests = extent->mnemonic && spawn_is_test(inquiry->after, extent->sample);
}

void groups_tally(Inquiry *inquiry) {
    Group *end = inquiry->groups + inquiry->group_count;
    for (Group *group = inquiry->groups; group < end; group++) {
        group->findings.count = group->spawns.count = 0;
        group->cost = (Costs){0};
        group->extent = (Extent){0};
    }
    uint64_t *bits = memory_alloc(inquiry->findings.count, sizeof *bits);
    vec_each (finding, &inquiry->findings) {
        bits[finding - inquiry->findings.items] = UINT64_C(1) << finding->group;
        if (!finding->superseded)
            vec_push(&inquiry->groups[finding->group].findings, finding);
    }
    spread_findings(inquiry, bits, inquiry->reach);
    free(bits);
    for (uint32_t i = 0; i < inquiry->action_count; i++)
        if (inquiry->actions[i].reran)
            charge(inquiry, i);
    for (Group *group = inquiry->groups; group < end; group++) {
        vec_sort(&group->findings, compare_findings);
        measure_extent(group);
    }
}

void groups_merge(Group *from, const Group *into) {
    vec_each (finding, &from->inquiry->findings)
        if (finding->group == group_index(from))
            finding->group = group_index(into);
    from->cost = (Costs){0};
}
