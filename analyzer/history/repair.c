#include "bzwhy/history/repair.h"

#include "bzwhy/base/files.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/history/migrate.h"
#include "bzwhy/history/prune.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/model/build_fields.h"

// The Ns of the files PREFIX-N, ascending.
static void list_numbers(History *history, const char *prefix, Indexes *numbers) {
    Strings names = {0};
    Error ignored;
    files_list(history->directory, &history->arena, &names, &ignored);
    vec_each (name, &names) {
        Str digits = str(*name);
        if (str_skip(&digits, prefix) && str_is_number(digits))
            vec_push(numbers, (uint32_t)strtoul(digits.data, NULL, 10));
    }
    vec_close(&names);
    indexes_sort_unique(numbers);
    if (numbers->count && *vec_last(numbers) > history->last_number)
        history->last_number = *vec_last(numbers);
}

static void add_entry(History *history, uint32_t number, const char *path, const Run *run) {
    HistoryEntry entry = {
        .number = number, .job = "", .finished = files_modified(path), .bytes = archive_size(path)};
    build_merge(&entry.build, &run->build);
    entry_count_spawns(&entry, run);
    if (entry.ran.spawns) {
        history->last_ran = number;
        vec_push(&entry.causes, (HistoryCause){.kind = CAUSE_UNKNOWN,
                                               .title = "Causes not listed: the index was rebuilt",
                                               .cost = entry.ran});
    }
    if (!history->project)
        history->project = arena_strdup(&history->arena, run->build.workspace ? run->build.workspace
                                                                              : history->directory);
    vec_push(&history->entries, entry);
}

static void rebuild_index(History *history) {
    Indexes numbers = {0}, baselines = {0};
    list_numbers(history, "run-", &numbers);
    list_numbers(history, "baseline-", &baselines);
    vec_each (number, &numbers) {
        const char *path = archive_run_path(history, *number);
        Pool pool;
        Runs runs = {0};
        Error ignored;
        pool_init(&pool);
        if (snapshot_load(path, &pool, &runs, &ignored) && runs.count == 1)
            add_entry(history, *number, path, runs.items);
        runs_close(&runs);
        pool_close(&pool);
    }
    // One is named after the last snapshot, and any other is what the last build that ran found.
    vec_each (number, &baselines)
        *(numbers.count && *number != *vec_last(&numbers) ? &history->last_ran_baseline
                                                          : &history->baseline) = *number;
    if (!history->project)
        history->project = history->directory;
    vec_close(&numbers);
    vec_close(&baselines);
}

bool repair_lock(History *history, Error *error) {
    bool ok = archive_lock(history, error);
    if (!ok && history->index == INDEX_DAMAGED) {
        rebuild_index(history);
        history->repair =
            "the history's index was damaged, and has been rebuilt from its "
            "snapshots. Lost: the list of causes, wall times, and the builds that ran "
            "nothing or had been pruned";
    } else if (!ok || history->index == INDEX_SOUND) {
        return ok;
    } else if (history->index == INDEX_FROM_COPY) {
        history->repair = "the history's index was damaged, and has been restored from its copy";
    }
    if ((history->index != INDEX_FROM_COPY && !migrate_history(history, error)) ||
        !archive_write_index(history, error))
        return false;
    prune_files(history, NULL);
    return true;
}
