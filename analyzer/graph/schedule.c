#include "bzwhy/graph/schedule.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/diff/diff.h"

// Set on a stack entry once what it depends on has been pushed.
#define OPENED 0x80000000U

enum { MOST_LINKS = 64 };

typedef struct {
    int64_t time;
    uint32_t action;
} Moment;

// The slowest chain that leads to a node.
typedef struct {
    int64_t millis;
    uint32_t last; // its final action + 1, or 0 if it is empty
} Lead;

// The nodes are the actions, then the input sets numbered after them.
typedef struct {
    const Report *report;
    const Run *run;
    uint32_t actions;
    Lead *leads;
    Indexes previous_by_action; // + 1
    Indexes target_by_link, producer_by_digest;
} Graph;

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

static void assign_lanes(Schedule *schedule, const Report *report) {
    VEC(Moment) starts = {0}, ends = {0};
    for (uint32_t i = 0; i < report->actions.count; i++) {
        const Spawn *spawn = report->actions.items[i].spawn;
        *indexes_at(&schedule->lane_by_action, i) = 0;
        if (!schedule_has_start(report, &report->actions.items[i]))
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

static uint32_t find_producer(Graph *graph, const File *file) {
    Id path = file->path;
    for (int i = 0; path && i < MOST_LINKS; i++) {
        uint32_t producer = diff_producer(graph->report->diff, path);
        if (producer != ABSENT)
            return producer;
        path = *indexes_at(&graph->target_by_link, path);
    }
    // Flat logs do not record these links, so only the contents tell where they lead.
    Str name = run_str(graph->run, file->path);
    if (file->digest && (str_contains(name, ".runfiles/") || str_contains(name, "/_solib_")))
        return *indexes_at(&graph->producer_by_digest, file->digest) - 1;
    return ABSENT;
}

static void list_needs(Graph *graph, uint32_t node, const Indexes *producers, Indexes *needs) {
    if (node < graph->actions) {
        vec_push(needs, graph->actions + graph->run->spawns.items[node].inputs);
        return;
    }
    const FileSet *set = &graph->run->sets.items[node - graph->actions];
    vec_each (file, &set->files)
        if (producers->items[*file] != ABSENT)
            vec_push(needs, producers->items[*file]);
    vec_each (member, &set->sets)
        vec_push(needs, graph->actions + *member);
    vec_each (index, &set->trees) {
        const RunfilesTree *tree = &graph->run->trees.items[*index];
        vec_push(needs, graph->actions + tree->files);
        vec_push(needs, graph->actions + tree->symlinks);
        vec_push(needs, graph->actions + tree->root_symlinks);
    }
}

static void settle(Graph *graph, uint32_t node, const Indexes *needs) {
    Lead lead = {0};
    vec_each (need, needs)
        if (graph->leads[*need].millis > lead.millis)
            lead = graph->leads[*need];
    if (node < graph->actions && graph->report->actions.items[node].reran) {
        *indexes_at(&graph->previous_by_action, node) = lead.last;
        lead = (Lead){lead.millis + graph->run->spawns.items[node].millis, node + 1};
    }
    graph->leads[node] = lead;
}

// A cycle, which only a damaged log has, is cut where the walk closes it.
static void settle_all(Graph *graph) {
    Indexes producers = {0}, stack = {0}, needs = {0}, seen = {0};
    vec_each (file, &graph->run->files)
        vec_push(&producers, find_producer(graph, file));
    for (uint32_t action = 0; action < graph->actions; action++) {
        vec_push(&stack, action);
        while (stack.count) {
            uint32_t node = vec_pop(&stack);
            if (node & OPENED) {
                needs.count = 0;
                list_needs(graph, node & ~OPENED, &producers, &needs);
                settle(graph, node & ~OPENED, &needs);
            } else if (indexes_visit(&seen, node, 1)) {
                vec_push(&stack, node | OPENED);
                list_needs(graph, node, &producers, &stack);
            }
        }
    }
    vec_close(&producers);
    vec_close(&stack);
    vec_close(&needs);
    vec_close(&seen);
}

static void index_links(Graph *graph) {
    const Run *run = graph->run;
    vec_each (symlink, &run->symlinks)
        *indexes_at(&graph->target_by_link, symlink->path) = symlink->target;
    // Backwards, so that an original beats a copy of it.
    for (uint32_t i = graph->actions; i-- > 0;)
        vec_each (file, &run->spawns.items[i].produced)
            *indexes_at(&graph->producer_by_digest, run->files.items[*file].digest) = i + 1;
}

static void find_chain(Schedule *schedule, const Report *report) {
    Graph graph = {report, report_after(report), .actions = (uint32_t)report->actions.count};
    graph.leads = memory_alloc(graph.actions + graph.run->sets.count, sizeof *graph.leads);
    index_links(&graph);
    settle_all(&graph);

    Lead longest = {0};
    for (uint32_t i = 0; i < graph.actions; i++)
        if (graph.leads[i].millis > longest.millis)
            longest = graph.leads[i];
    schedule->chain_millis = longest.millis;
    Indexes backwards = {0};
    for (uint32_t at = longest.last; at; at = *indexes_at(&graph.previous_by_action, at - 1))
        vec_push(&backwards, at - 1);
    while (backwards.count)
        vec_push(&schedule->chain, vec_pop(&backwards));

    vec_close(&backwards);
    free(graph.leads);
    vec_close(&graph.previous_by_action);
    vec_close(&graph.target_by_link);
    vec_close(&graph.producer_by_digest);
}

void schedule_init(Schedule *schedule, const Report *report) {
    *schedule = (Schedule){0};
    assign_lanes(schedule, report);
    if (schedule->lanes && !(report_after(report)->lacks & LACKS_INPUTS))
        find_chain(schedule, report);
}

void schedule_close(Schedule *schedule) {
    vec_close(&schedule->lane_by_action);
    vec_close(&schedule->chain);
}
