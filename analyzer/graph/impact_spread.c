// Spreads changes through an Impact, and adds up what they cost.
#include "bzwhy/base/bits.h"
#include "bzwhy/graph/impact.h"
#include "impact_kinds.h"

static inline void pour(Impact *impact, uint32_t rank, Flow flow) {
    impact->flows[rank].declared |= flow.declared;
    impact->flows[rank].read |= flow.read;
    impact->pending[rank / 64] |= UINT64_C(1) << rank % 64;
}

void impact_change_file(Impact *impact, uint32_t file, uint64_t bits) {
    pour(impact, impact->rank_by_vertex[impact->graph->vertex_count + file], (Flow){bits, 0});
}

void impact_run_node(Impact *impact, uint32_t node, uint64_t bits) {
    pour(impact, impact->rank_by_vertex[node], (Flow){bits, bits});
}

// What goes on to the vertex's users.
static Flow visit(Impact *impact, uint32_t rank, const uint64_t *passes) {
    Flow flow = impact->flows[rank];
    impact->flows[rank] = (Flow){0};
    VertexKind kind = impact->kinds[rank];
    if (impact->same && (kind == VERTEX_FILE || kind == VERTEX_HEADER) &&
        impact->same[impact->vertex_by_rank[rank] - impact->graph->vertex_count])
        return (Flow){0};
    switch (kind) {
    case VERTEX_SET:
        return flow;
    case VERTEX_FILE:
        return (Flow){flow.declared, flow.declared};
    case VERTEX_HEADER:
        return (Flow){flow.declared, 0};
    case VERTEX_GROUP:
        return (Flow){0, flow.declared};
    default:
        break;
    }
    Hit hit = {.node = impact->vertex_by_rank[rank]};
    hit.sure = kind == VERTEX_ACTION ? flow.declared : flow.declared & flow.read;
    hit.bits = kind == VERTEX_COMPILE ? hit.sure : flow.declared;
    if (hit.bits)
        vec_push(&impact->hits, hit);
    return (Flow){passes ? hit.bits & passes[hit.node] : hit.bits, 0};
}

void impact_spread(Impact *impact, const uint64_t *passes) {
    impact->hits.count = 0;
    for (uint32_t word = 0; word <= impact->count / 64; word++) {
        for (uint64_t *pending = &impact->pending[word]; *pending;) {
            uint32_t rank = word * 64 + bits_take(pending);
            Flow flow = visit(impact, rank, passes);
            if (!flow.declared && !flow.read)
                continue;
            for (uint32_t at = impact->first_user[rank]; at < impact->first_user[rank + 1]; at++)
                pour(impact, impact->users[at], flow);
        }
    }
}

// Neighbours mostly have the same bits, so each bit is charged only where it comes and goes: with
// the difference of a running total.
void impact_add_costs(const Impact *impact, const int64_t *millis, Cost costs[static 64]) {
    Cost total = {0};
    uint64_t last = 0;
    for (size_t i = 0; i <= impact->hits.count; i++) {
        const Hit *hit = i < impact->hits.count ? &impact->hits.items[i] : NULL;
        if (hit && millis[hit->node] < 0)
            continue;
        uint64_t bits = hit ? hit->bits : 0;
        for (uint64_t came = bits & ~last; came;) {
            Cost *cost = &costs[bits_take(&came)];
            *cost = (Cost){cost->spawns - total.spawns, cost->millis - total.millis};
        }
        for (uint64_t went = last & ~bits; went;) {
            Cost *cost = &costs[bits_take(&went)];
            *cost = (Cost){cost->spawns + total.spawns, cost->millis + total.millis};
        }
        last = bits;
        if (hit)
            total = (Cost){total.spawns + 1, total.millis + millis[hit->node]};
    }
}
