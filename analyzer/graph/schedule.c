#include "bzwhy/graph/schedule.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/graph/graph.h"

typedef struct {
    int64_t time;
    uint32_t action;
} Moment;

static int compare_moments(const void *left, const void *right) {
    const Moment *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->action, b->action);
}

// Always the first that is free, so that the outline of the lanes shows how parallel the build was.
// `busy` has a bit for each.
static uint32_t take_lane(Indexes *busy) {
    uint32_t word = 0;
    while (*indexes_at(busy, word) == UINT32_MAX)
        word++;
    uint32_t bit = (uint32_t)__builtin_ctz(~busy->items[word]);
    busy->items[word] |= 1U << bit;
    return word * 32 + bit + 1;
}

static void release_lane(Indexes *busy, uint32_t lane) {
    *indexes_at(busy, (lane - 1) / 32) &= ~(1U << (lane - 1) % 32);
}

static void assign_lanes(Schedule *schedule, const Explanation *explanation) {
    VEC(Moment) starts = {0}, ends = {0};
    for (uint32_t i = 0; i < explanation->actions.count; i++) {
        const Spawn *spawn = explanation->actions.items[i].spawn;
        schedule->lane_by_action.items[i] = 0;
        if (!explanation->timed || spawn->start_millis <= 0 || spawn->millis < 0)
            continue;
        vec_push(&starts, (Moment){spawn->start_millis, i});
        // Every action takes some room, so it always starts before it ends.
        vec_push(&ends, (Moment){spawn->start_millis + (spawn->millis ? spawn->millis : 1), i});
    }
    if (starts.count == 0)
        return;
    vec_sort(&starts, compare_moments);
    vec_sort(&ends, compare_moments);
    schedule->start_millis = starts.items[0].time;
    schedule->millis = vec_last(&ends)->time - schedule->start_millis;

    uint32_t *lanes = schedule->lane_by_action.items;
    Indexes busy = {0};
    const Moment *end = ends.items;
    vec_each (start, &starts) {
        for (; end->time <= start->time; end++)
            release_lane(&busy, lanes[end->action]);
        uint32_t lane = lanes[start->action] = take_lane(&busy);
        schedule->lanes = lane > schedule->lanes ? lane : schedule->lanes;
    }
    vec_close(&busy);
    vec_close(&starts);
    vec_close(&ends);
}

static void find_chain(Schedule *schedule, Explanation *explanation) {
    const Run *run = explanation->after;
    Graph graph;
    graph_init(&graph, &run, 1, false);
    int64_t *millis = memory_alloc(graph.nodes.count, sizeof *millis);
    for (size_t i = 0; i < graph.nodes.count; i++) {
        const Spawn *spawn = graph.nodes.items[i].spawn;
        millis[i] =
            explanation->actions.items[spawn - run->spawns.items].reran ? spawn->millis : -1;
    }
    Indexes chain = {0};
    schedule->chain_millis = graph_longest_chain(&graph, millis, &chain);
    vec_each (node, &chain)
        *node = (uint32_t)(graph.nodes.items[*node].spawn - run->spawns.items);
    schedule->chain = list_copy(&explanation->arena, chain.items, chain.count);
    vec_close(&chain);
    free(millis);
    graph_close(&graph);
}

void schedule_actions(Explanation *explanation) {
    Schedule *schedule = &explanation->schedule;
    uint32_t count = (uint32_t)explanation->actions.count;
    schedule->lane_by_action =
        (List){arena_alloc(&explanation->arena, count * sizeof(uint32_t)), count};
    assign_lanes(schedule, explanation);
    if (schedule->lanes && !(explanation->after->lacks & LACKS_INPUTS))
        find_chain(schedule, explanation);
}
