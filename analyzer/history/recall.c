// Reading history back: the Runs that explain a build.

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/params.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/model/build_fields.h"

enum { WHOLE_SNAPSHOTS = 3 };
enum { SOUGHT = 1, FOUND };

bool history_is_operand(const char *operand) {
    return operand[0] == '@' && str_is_number(str(operand + 1));
}

const HistoryEntry *history_find(const History *history, const char *operand, Error *error) {
    size_t count = history->entries.count;
    unsigned long position = operand ? strtoul(operand + 1, NULL, 10) : 0;
    if (position >= 1 && position <= count)
        return &history->entries.items[count - position];
    if (count == 0)
        error_set(error, "no build is recorded yet, and Bazel has logged none here; give it an "
                         "output base, or run `bzwhy init` in a workspace to record every build");
    else if (operand)
        error_set(error, "there is no %s: history has %s, and @1 is the latest", operand,
                  units_of(count, "run").text);
    return count == 0 || operand ? NULL : vec_last(&history->entries);
}

// A stored build number, as the timeline has it now.
static uint32_t renumbered(const History *history, uint32_t number) {
    size_t low = 0, high = history->added_after.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->added_after.items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return number + (uint32_t)low;
}

static void renumber_runs(const History *history, Runs *runs, size_t first) {
    for (size_t i = first; history->added_after.count && i < runs->count; i++) {
        Run *run = &runs->items[i];
        run->build.number = renumbered(history, run->build.number);
        vec_each (spawn, &run->spawns)
            spawn->run_number = renumbered(history, spawn->run_number);
    }
}

bool history_is_last_ran(const History *history, const Build *build) {
    for (size_t i = history->entries.count; i-- > 0;)
        if (history->entries.items[i].ran.spawns)
            return history->entries.items[i].build.number == build->number;
    return false;
}

bool history_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                  Error *error) {
    size_t position = history_position(history, entry);
    const char *name = arena_printf(&history->arena, "@%zu", position);
    if (entry->gap)
        return error_set(error, "%s was not captured: %s", name, entry->gap);
    if (!entry->ran.spawns && !entry->cache_hits) {
        build_merge(&runs_add(runs, pool, name)->build, &entry->build);
        return true;
    }
    if (!entry->bytes)
        return error_set(error, "%s was pruned to save room; BZWHY_HISTORY_SIZE keeps more", name);
    size_t count = runs->count;
    const char *path = archive_run_path(history, entry->number);
    if (!snapshot_load(path, pool, runs, error))
        return false;
    if (runs->count != count + 1)
        return error_set(error, "%s is damaged", path);
    renumber_runs(history, runs, count);
    vec_last(runs)->name = arena_strdup(&vec_last(runs)->arena, name);
    return true;
}

// Takes from `older` the spawns that write an output still `sought`, and crosses those off.
static void take_sought(const Run *older, Map *sought, Runs *layers) {
    bool *wanted = memory_alloc(older->spawns.count, sizeof *wanted);
    for (size_t i = 0; i < older->spawns.count; i++) {
        const List *outputs = &older->spawns.items[i].outputs;
        wanted[i] = outputs->count && map_get(sought, outputs->items[0]) == SOUGHT;
        if (wanted[i])
            *map_slot(sought, outputs->items[0]) = FOUND;
    }
    RunCopy copy = {.to = baseline_start_layer(layers, older, older->name)};
    run_copy_spawns(&copy, older, wanted);
    run_copy_close(&copy);
    free(wanted);
}

// An entry that does not list the builds that last ran its actions may need any.
static bool may_need(const HistoryEntry *entry, const HistoryEntry *earlier) {
    if (!entry->knows_baselines)
        return entry->ran.spawns && (earlier->ran.spawns || earlier->cache_hits);
    vec_each (number, &entry->baselines)
        if (*number == earlier->number)
            return true;
    return false;
}

// The stored baselines have moved on from an older entry, so its own is gathered from the snapshots
// before it. The nearest are kept whole, for actions whose outputs moved.
static bool gather_baseline(History *history, const HistoryEntry *entry, const Run *run,
                            Runs *layers, Error *error) {
    Map sought = {0};
    vec_each (spawn, &run->spawns)
        if (spawn->outputs.count)
            *map_slot(&sought, spawn->outputs.items[0]) = SOUGHT;
    Runs newest_first = {0};
    bool ok = true;
    for (const HistoryEntry *earlier = entry; ok && earlier > history->entries.items;) {
        if ((--earlier)->unrecorded)
            continue;
        bool needed = may_need(entry, earlier);
        history->baseline_pruned |= needed && !earlier->bytes;
        if (!earlier->bytes || (!needed && (newest_first.count || !run->spawns.count)))
            continue;
        Runs older = {0};
        bool whole = newest_first.count < WHOLE_SNAPSHOTS;
        ok = history_load(history, earlier, run->pool, whole ? &newest_first : &older, error);
        if (ok && !whole)
            take_sought(older.items, &sought, &newest_first);
        runs_close(&older);
    }
    while (newest_first.count)
        vec_push(layers, vec_pop(&newest_first));
    vec_close(&newest_first);
    map_close(&sought);
    return ok;
}

bool history_recall(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                    Error *error) {
    Runs own = {0};
    bool ok = history_load(history, entry, pool, &own, error);
    if (ok && entry->number == history->last_ran) {
        ok = baseline_load(history, history->last_ran_baseline, pool, runs, error);
        baseline_name_layers(history, runs);
        renumber_runs(history, runs, 0);
    } else if (ok) {
        ok = gather_baseline(history, entry, own.items, runs, error);
    }
    baseline_order_layers(&entry->build, runs);
    if (ok)
        vec_push(runs, vec_pop(&own));
    runs_close(&own);
    return ok;
}

void history_refresh_timeline(History *history) {
    history->timeline.count = history->headlines.count = 0;
    vec_each (entry, &history->entries) {
        const HistoryCause *change = &entry->only_change;
        Build build = entry->build;
        build.summary.ran = entry->ran;
        build.summary.cache_hits = entry->cache_hits;
        build.summary.wall_millis = entry->wall_millis;
        vec_each (cause, &entry->causes)
            build.summary.kinds |= 1U << cause->kind;
        build.summary.only_kind = change->kind;
        build.summary.only_fingerprint = change->title ? change->fingerprint : 0;
        vec_push(&history->timeline, build);
        if (change->title)
            vec_push(&history->headlines,
                     (Headline){build.number, change->fingerprint, change->subject, change->title});
    }
}

static bool load_by_number(void *context, uint32_t number, Pool *pool, Runs *runs) {
    History *history = context;
    Error ignored;
    vec_each (entry, &history->entries)
        if (entry->build.number == number && !entry->unrecorded)
            return history_load(history, entry, pool, runs, &ignored);
    return false;
}

void history_inform(History *history, ExplainOptions *options) {
    options->secrets = options->show_secrets ? NULL : redact_number_timeline(history);
    options->timeline = history_timeline(history);
    options->recall = (Recall){load_by_number, history};
    options->contents = params_contents(history);
}
