// How long a build takes on this machine: its actions shared among the cores, unless a chain of
// them takes longer, after the time that Bazel needs to do nothing.

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "outlook.h"

static uint32_t count_cores(const Options *options) {
    const char *jobs = option_value(options_find(options, "jobs"));
    const char *executor = option_value(options_find(options, "remote_executor"));
    uint32_t asked = jobs ? (uint32_t)strtoul(jobs, NULL, 10) : 0, own = (uint32_t)os_count_cores();
    return asked && (asked < own || (executor && *executor)) ? asked : own;
}

static int64_t find_idle_millis(Timeline timeline) {
    int64_t least = 0;
    vec_each (build, &timeline)
        if (command_builds(build->command) && number_is(build->exit_code, 0) &&
            !build->summary.ran.spawns && (!least || build->summary.wall_millis < least))
            least = build->summary.wall_millis;
    return least;
}

static int64_t estimate(const Outlook *outlook, const bool *nodes, Cost cost) {
    const Record *record = outlook->record;
    const Graph *graph = &record->graph;
    if (!cost.spawns)
        return 0;
    // Without times for single actions, there is only the pace of an earlier build.
    if (graph->runs.items->run->lacks & LACKS_TIMES) {
        const Build *largest = past_largest(record->request->timeline);
        return largest ? largest->summary.wall_millis * cost.spawns / largest->summary.ran.spawns
                       : 0;
    }
    int64_t *millis = memory_alloc(graph->nodes.count, sizeof *millis);
    for (size_t i = 0; i < graph->nodes.count; i++)
        millis[i] = nodes[i] ? record->millis[i] : -1;
    Indexes chain = {0};
    int64_t longest = graph_longest_chain(graph, millis, &chain);
    int64_t shared = cost.millis / outlook->prediction->cores;
    vec_close(&chain);
    free(millis);
    return find_idle_millis(record->request->timeline) + (longest > shared ? longest : shared);
}

void wall_time_predict(const Outlook *outlook) {
    Prediction *prediction = outlook->prediction;
    prediction->cores = count_cores(&outlook->build->options);
    prediction->wall_millis = estimate(outlook, outlook->likely, prediction->likely);
    prediction->most_wall_millis = prediction->rerun.spawns == prediction->likely.spawns
                                       ? prediction->wall_millis
                                       : estimate(outlook, outlook->reruns, prediction->rerun);
}
