#include "bzwhy/team/fleet.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"

// Fewer builds than this show no trend.
enum { QUIET_BUILDS = 3 };

typedef struct {
    FleetCause cause;
    bool wasted;
    uint32_t first_place, last_place; // among the builds
    double halves[2];                 // its time in the older and the newer builds
    Map machines;
} Total;

typedef struct {
    Fleet *fleet;
    VEC(Total) totals;
    Map by_fingerprint;
    uint32_t place;
} Sums;

static void add_rate(Arena *arena, HitRates *rates, Map *by_name, HitRate rate) {
    uint32_t *slot = map_slot(by_name, hash_str(str(rate.name)));
    if (!*slot) {
        arena_push(arena, rates, (HitRate){.name = rate.name});
        *slot = (uint32_t)rates->count;
    }
    rates->items[*slot - 1].hits += rate.hits;
    rates->items[*slot - 1].misses += rate.misses;
}

static void add_cause(Sums *sums, const Abstract *build, const AbstractCause *cause) {
    uint32_t *slot = map_slot(&sums->by_fingerprint, cause->fingerprint);
    if (!*slot) {
        vec_push(&sums->totals,
                 (Total){{.worst = cause, .first = build}, .first_place = sums->place});
        *slot = (uint32_t)sums->totals.count;
    }
    Total *total = &sums->totals.items[*slot - 1];
    FleetCause *sum = &total->cause;
    sum->worst = cost_compare(cause->cost, sum->worst->cost) < 0 ? cause : sum->worst;
    sum->builds += sum->last != build;
    sum->last = build;
    cost_include(&sum->cost, cause->cost);
    total->wasted |= cause->work == WORK_WASTED;
    total->last_place = sums->place;
    total->halves[sums->place * 2 >= sums->fleet->builds] +=
        (double)cause->cost.millis + cause->cost.spawns;
    slot = map_slot(&total->machines, hash_str(str(build->machine)));
    if (!*slot) {
        arena_push(&sums->fleet->arena, &sum->machines, (MachineCost){.name = build->machine});
        *slot = (uint32_t)sum->machines.count;
    }
    cost_include(&sum->machines.items[*slot - 1].cost, cause->cost);
}

// It has stopped once the builds since its last are several times its usual gap.
static Trend find_trend(const Total *total, uint32_t builds) {
    uint32_t quiet = builds - 1 - total->last_place;
    uint32_t gap = (total->last_place - total->first_place) / total->cause.builds + 1;
    if (total->cause.builds == 1)
        return TREND_ONCE;
    if (quiet >= QUIET_BUILDS * gap)
        return TREND_STOPPED;
    return total->halves[1] > 1.5 * total->halves[0]   ? TREND_RISING
           : total->halves[0] > 1.5 * total->halves[1] ? TREND_FALLING
                                                       : TREND_STEADY;
}

static int compare_machines(const void *a, const void *b) {
    return cost_compare(((const MachineCost *)a)->cost, ((const MachineCost *)b)->cost);
}

static int compare_causes(const void *a, const void *b) {
    return cost_compare(((const FleetCause *)a)->cost, ((const FleetCause *)b)->cost);
}

static int compare_rates(const void *a, const void *b) {
    int order = COMPARE(hit_rate_of(a), hit_rate_of(b));
    return order ? order : strcmp(((const HitRate *)a)->name, ((const HitRate *)b)->name);
}

static void rank_causes(Sums *sums) {
    Fleet *fleet = sums->fleet;
    vec_each (total, &sums->totals) {
        map_close(&total->machines);
        if (!total->wasted && total->cause.builds == 1)
            continue;
        total->cause.trend = find_trend(total, fleet->builds);
        vec_sort(&total->cause.machines, compare_machines);
        arena_push(&fleet->arena, &fleet->causes, total->cause);
        cost_include(&fleet->avoidable, total->cause.cost);
        if (total->cause.worst->kind == CAUSE_EVICTED)
            cost_include(&fleet->evicted, total->cause.cost);
    }
    vec_sort(&fleet->causes, compare_causes);
}

static void rate_lookups(Fleet *fleet) {
    Map tokens = {0}, prefixes = {0};
    vec_each (row, &fleet->cache.tokens) {
        if (!row->hits && !row->misses)
            continue;
        add_rate(&fleet->arena, &fleet->tokens, &tokens, *row);
        add_rate(&fleet->arena, &fleet->prefixes, &prefixes,
                 (HitRate){row->prefix, NULL, row->hits, row->misses});
    }
    vec_sort(&fleet->tokens, compare_rates);
    vec_sort(&fleet->prefixes, compare_rates);
    map_close(&tokens);
    map_close(&prefixes);
}

void fleet_init(Fleet *fleet, const Abstracts *abstracts, int64_t since, CacheUse cache) {
    *fleet = (Fleet){.cache = cache};
    Sums sums = {.fleet = fleet};
    Map machines = {0};
    vec_each (build, abstracts)
        fleet->builds += build->finished >= since;
    vec_each (build, abstracts) {
        if (build->finished < since)
            continue;
        fleet->hits += build->hits;
        cost_include(&fleet->ran, build->ran);
        add_rate(&fleet->arena, &fleet->machines, &machines,
                 (HitRate){build->machine, NULL, build->hits, build->ran.spawns});
        vec_each (cause, &build->causes)
            if (cause->work != WORK_ORDINARY)
                add_cause(&sums, build, cause);
        sums.place++;
    }
    rank_causes(&sums);
    rate_lookups(fleet);
    vec_sort(&fleet->machines, compare_rates);
    map_close(&machines);
    map_close(&sums.by_fingerprint);
    vec_close(&sums.totals);
}

void fleet_close(Fleet *fleet) {
    arena_close(&fleet->arena);
}
