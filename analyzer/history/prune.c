#include "bzwhy/history/prune.h"

#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/history/params.h"
#include "bzwhy/model/timeline.h"

enum {
    MOST_ENTRIES = 1000,
    // An IDE's stream of builds with nothing to do must not push out the ones that matter.
    MOST_IDLE_ENTRIES = 100,
    MOST_DEPARTED_PROJECTS = 8,
    UNUSED_DAYS = 30,
};

static uint64_t size_limit(void) {
    const char *setting = getenv("BZWHY_HISTORY_SIZE");
    uint64_t limit;
    return setting && units_parse_bytes(setting, &limit) ? limit : 1 << 30;
}

static uint64_t baseline_size(History *history, uint32_t number) {
    return archive_size(archive_baseline_path(history, number));
}

static bool is_idle(const HistoryEntry *entry) {
    return !entry->ran.spawns && !entry->cache_hits && !entry->gap &&
           !build_is_command(&entry->build, "clean") && entry->build.base_state != BASE_CLEANED;
}

static bool drop_entries(History *history) {
    size_t idle = 0;
    vec_each (entry, &history->entries)
        idle += is_idle(entry);
    size_t excess_idle = idle > MOST_IDLE_ENTRIES ? idle - MOST_IDLE_ENTRIES : 0;
    size_t left = history->entries.count - excess_idle;
    size_t kept = 0;
    bool had_spawns = false;
    vec_each (entry, &history->entries) {
        if (excess_idle && is_idle(entry)) {
            excess_idle--;
        } else if (left > MOST_ENTRIES && entry->number != history->last_ran) {
            left--;
        } else {
            history->entries.items[kept++] = *entry;
            continue;
        }
        had_spawns |= entry->bytes != 0;
        entry_close(entry);
    }
    history->entries.count = kept;
    history->timeline.count = 0;
    return had_spawns;
}

bool prune_index(History *history) {
    bool pruned = drop_entries(history);
    uint64_t size = baseline_size(history, history->baseline) +
                    baseline_size(history, history->last_ran_baseline);
    vec_each (entry, &history->entries)
        size += entry->bytes;
    uint64_t limit = size_limit();
    vec_each (entry, &history->entries) {
        if (size <= limit || !entry->bytes || entry->number == history->last_ran)
            continue;
        size -= entry->bytes;
        entry->bytes = 0;
        pruned = true;
    }
    return pruned;
}

static bool is_live(History *history, Str name, const char *path) {
    if (str_is_one_of(name, "index index_copy key lock queue params"))
        return true;
    if (str_starts_one_of(name, "version- repositories-"))
        return files_modified(path) > units_now_millis() - (int64_t)UNUSED_DAYS * 24 * 3600 * 1000;
    bool baseline = str_skip(&name, "baseline-");
    if (!baseline && !str_skip(&name, "run-"))
        return !str_starts_one_of(name, "index. index_copy.");
    char *end;
    unsigned long number = strtoul(name.data, &end, 10);
    bool live = baseline && (number == history->baseline || number == history->last_ran_baseline);
    vec_each (entry, &history->entries)
        live |= !baseline && entry->number == number && entry->bytes;
    return live && *end == '\0';
}

void prune_files(History *history, const Pool *live) {
    Arena arena = {0};
    Strings names = {0};
    Error ignored;
    files_list(history->directory, &arena, &names, &ignored);
    vec_each (name, &names) {
        const char *path = arena_printf(&arena, "%s/%s", history->directory, *name);
        if (!is_live(history, str(*name), path))
            unlink(path);
    }
    vec_close(&names);
    arena_close(&arena);

    int64_t oldest = INT64_MAX;
    vec_each (entry, &history->entries)
        if (entry->bytes && entry->finished < oldest)
            oldest = entry->finished;
    if (live)
        params_sweep(history, oldest, live);
}

static void prune_if_departed(History *other, void *context) {
    size_t *departed = context;
    Error ignored;
    if (archive_read_index(other, &ignored) && other->project &&
        (other->project[0] != '/' || access(other->project, F_OK) != 0) &&
        ++*departed > MOST_DEPARTED_PROJECTS)
        files_remove_tree(other->directory, &ignored);
}

void prune_projects(void) {
    archive_each(prune_if_departed, &(size_t){0});
}
