// Explains an entry from its recording or from the output base, whichever knows better.
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/logged.h"
#include "bzwhy/history/summary.h"
#include "bzwhy/model/build_fields.h"

enum {
    // What a summary needs of the builds before it. All of them would take quadratic time.
    SUMMARY_TIMELINE = 100,
};

static const HistoryEntry *entry_numbered(const History *history, uint32_t number) {
    size_t low = 0, high = history->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->entries.items[middle].build.number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < history->entries.count ? &history->entries.items[low]
                                        : vec_last(&history->entries);
}

static void name_runs(const History *history, Runs *runs, size_t first) {
    for (size_t i = first; i < runs->count; i++) {
        Run *run = &runs->items[i];
        run->name =
            arena_printf(&run->arena, "@%zu",
                         history_position(history, entry_numbered(history, run->build.number)));
    }
}

bool logged_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                 Error *error) {
    if (!entry->unrecorded)
        return history_load(history, entry, pool, runs, error);
    reconstruction_load(history->reconstruction, entry->logged - 1, NULL, pool, runs);
    name_runs(history, runs, runs->count - 1);
    return true;
}

// Whether a build that the recorder missed ran anything since those that it was compared with.
static bool may_be_stale(const History *history, const HistoryEntry *entry) {
    if (!entry->logged || !entry->ran.spawns || !entry->bytes)
        return false;
    bool unexplained = false;
    vec_each (cause, &entry->causes)
        unexplained |= cause->kind == CAUSE_SAME_KEY || cause->kind == CAUSE_NO_BASELINE;
    uint32_t since = entry->baselines.count && !unexplained ? *vec_last(&entry->baselines) : 0;
    for (const HistoryEntry *earlier = entry; earlier-- > history->entries.items;) {
        if (since && earlier->number && earlier->number <= since)
            break;
        if (earlier->unrecorded && earlier->ran.spawns)
            return true;
    }
    return false;
}

static bool has_unrecorded_baseline(const History *history, const Runs *runs) {
    for (size_t i = 0; i + 1 < runs->count; i++)
        if (runs->items[i].spawns.count &&
            entry_numbered(history, runs->items[i].build.number)->unrecorded)
            return true;
    return false;
}

// False, with `runs` left empty, if the recording is the better evidence.
static bool recall_from_log(History *history, const HistoryEntry *entry, bool thorough, Pool *pool,
                            Runs *runs) {
    Runs own = {0};
    Error ignored;
    bool wanted = entry->unrecorded || (may_be_stale(history, entry) &&
                                        history_load(history, entry, pool, &own, &ignored));
    if (wanted)
        reconstruction_recall(history->reconstruction, entry->logged - 1, own.items, thorough, pool,
                              runs);
    runs_close(&own);
    if (wanted && !entry->unrecorded && !has_unrecorded_baseline(history, runs))
        runs_close(runs);
    name_runs(history, runs, 0);
    return runs->count;
}

bool logged_recall(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                   Error *error) {
    return recall_from_log(history, entry, true, pool, runs) ||
           history_recall(history, entry, pool, runs, error);
}

static bool is_worth_explaining(History *history, const HistoryEntry *entry) {
    if (build_is_command(&entry->build, "clean") || history_is_gap(entry))
        return false;
    if (entry->ran.spawns || build_lost_time(&entry->build))
        return true;
    if (!entry->unrecorded)
        return false;
    // Its profile may know more.
    Runs runs = {0};
    reconstruction_load(history->reconstruction, entry->logged - 1, NULL, &history->pool, &runs);
    bool worth = runs.items->running || runs.items->build.spawns_run.value ||
                 build_lost_time(&runs.items->build);
    runs_close(&runs);
    return worth;
}

const HistoryEntry *logged_find_last_build(History *history) {
    for (size_t i = history->entries.count; i-- > 0;)
        if (is_worth_explaining(history, &history->entries.items[i]))
            return &history->entries.items[i];
    return vec_last(&history->entries);
}

static void count_work(HistoryEntry *entry, const Run *run) {
    entry->ran = run_cost(run);
    entry->cache_hits = (uint32_t)run->spawns.count - entry->ran.spawns;
    entry->build.spawns_run = run->build.spawns_run;
    if (run->build.wall.millis.known)
        entry->wall_millis = run->build.wall.millis.value;
    // The actions took at least as long as the build spent on them.
    int64_t least = phases_millis(&run->build.wall.phases, PHASE_ACTIONS);
    if (entry->ran.spawns && ((run->lacks & LACKS_TIMES) || !run->build.spawns_run.known) &&
        entry->ran.millis < least)
        entry->ran.millis = least;
}

void logged_summarise(History *history) {
    ExplainOptions options = {0};
    history_inform(history, &options);
    const Timeline whole = options.timeline;
    for (size_t i = 0; history->reconstruction && i < history->entries.count; i++) {
        HistoryEntry *entry = &history->entries.items[i];
        Pool pool;
        Runs runs = {0};
        pool_init(&pool);
        if (!build_is_command(&entry->build, "clean") &&
            recall_from_log(history, entry, false, &pool, &runs)) {
            size_t first = i < SUMMARY_TIMELINE ? 0 : i - SUMMARY_TIMELINE;
            options.timeline = (Timeline){whole.items + first, i + 1 - first};
            if (entry->unrecorded)
                count_work(entry, vec_last(&runs));
            entry->causes.count = 0;
            summary_add(history, entry, &runs, &options);
        }
        runs_close(&runs);
        pool_close(&pool);
    }
}
