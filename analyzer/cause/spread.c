// Carries causes downstream: from findings through deltas to spawns, and from a spawn to the
// deltas that hold its outputs.
#include "inquiry.h"

// Set on a stack entry once what it depends on has been pushed.
#define OPENED 0x80000000U

static void push_upstream(const Inquiry *inquiry, uint32_t node, Indexes *stack) {
    uint32_t spawns = (uint32_t)inquiry->after->spawns.count;
    if (node < spawns) {
        vec_push(stack, spawns + inquiry->diff->comparisons[node].delta);
        if (inquiry->blames[node].follows != ABSENT)
            vec_push(stack, inquiry->blames[node].follows);
        return;
    }
    const Delta *delta = &inquiry->diff->deltas.items[node - spawns];
    vec_each (below, &delta->deltas)
        vec_push(stack, spawns + *below);
    vec_each (change, &delta->changes)
        if (inquiry->links[*change].producer != ABSENT)
            vec_push(stack, inquiry->links[*change].producer);
}

// A cycle, which only a damaged log has, is cut where the walk closes it.
void spread_order(Inquiry *inquiry) {
    Indexes stack = {0}, seen = {0};
    inquiry->order.count = 0;
    for (uint32_t spawn = 0; spawn < inquiry->after->spawns.count; spawn++) {
        vec_push(&stack, spawn);
        while (stack.count) {
            uint32_t node = vec_pop(&stack);
            if (node & OPENED) {
                vec_push(&inquiry->order, node & ~OPENED);
            } else if (indexes_visit(&seen, node, 1)) {
                vec_push(&stack, node | OPENED);
                push_upstream(inquiry, node, &stack);
            }
        }
    }
    vec_close(&stack);
    vec_close(&seen);
}

static DeltaReach reach_delta(const Inquiry *inquiry, const Delta *delta, const uint64_t *bits,
                              const Reach *reach) {
    DeltaReach result = {{0}, 0};
    vec_each (index, &delta->deltas) {
        const DeltaReach *below = &inquiry->delta_reach[*index];
        for (Weight weight = 0; weight < WEIGHT_COUNT; weight++)
            result.direct[weight] |= below->direct[weight];
        result.upstream |= below->upstream;
    }
    vec_each (change, &delta->changes) {
        Link link = inquiry->links[*change];
        if (link.producer != ABSENT)
            result.upstream |= reach[link.producer].total;
        if (link.finding != ABSENT)
            result.direct[link.weight] |= bits[link.finding];
    }
    return result;
}

static Reach reach_spawn(const Inquiry *inquiry, uint32_t spawn, const uint64_t *bits,
                         const Reach *reach) {
    const Blame *blame = &inquiry->blames[spawn];
    const DeltaReach *inputs = &inquiry->delta_reach[inquiry->diff->comparisons[spawn].delta];
    Reach result = {0};
    vec_each (finding, &blame->findings)
        result.direct |= bits[*finding];
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++)
        if (blame->weights & 1U << weight)
            result.direct |= inputs->direct[weight];
    if (inquiry->unread)
        result.direct &= ~inquiry->unread[spawn];
    result.total = result.direct;
    if (blame->weights & 1U << WEIGHT_STRONG)
        result.total |= inputs->upstream;
    if (blame->follows != ABSENT)
        result.total |= reach[blame->follows].total;
    return result;
}

void spread_findings(Inquiry *inquiry, const uint64_t *bits_by_finding, Reach *reach) {
    size_t spawns = inquiry->after->spawns.count;
    memset(reach, 0, spawns * sizeof *reach);
    memset(inquiry->delta_reach, 0, inquiry->diff->deltas.count * sizeof *inquiry->delta_reach);
    vec_each (node, &inquiry->order)
        if (*node < spawns)
            reach[*node] = reach_spawn(inquiry, *node, bits_by_finding, reach);
        else
            inquiry->delta_reach[*node - spawns] = reach_delta(
                inquiry, &inquiry->diff->deltas.items[*node - spawns], bits_by_finding, reach);
}
