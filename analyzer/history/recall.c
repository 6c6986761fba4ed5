// Reading history back: the project of the current directory, and the Runs that explain a build.
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/params.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/record/ingest.h"

// What announces a build may be fed by a container, which must not hold up the user for ever.
enum { ANNOUNCED_MILLIS = 60 * 1000 };
enum { WHOLE_SNAPSHOTS = 3 };
enum { SOUGHT = 1, FOUND };

Run *runs_add(Runs *runs, Pool *pool, const char *name) {
    vec_push(runs, (Run){0});
    run_init(vec_last(runs), pool, name);
    return vec_last(runs);
}

void runs_close(Runs *runs) {
    vec_each (run, runs)
        run_close(run);
    vec_close(runs);
}

// A folder that is mounted in containers has a history without being a workspace here.
static bool find_nearest(History *history, char *directory, const char *workspace, Error *error) {
    bool found = false;
    for (char *end = directory ? strchr(directory, '\0') : NULL; end && !found;
         end = strrchr(directory, '/')) {
        *end = '\0';
        history_close(history);
        found =
            archive_init(history, *directory ? directory : "/", error) && archive_exists(history);
        if (workspace && strcmp(directory, workspace) == 0)
            break;
    }
    return found;
}

static int open_announcements(int flags) {
    Arena arena = {0};
    Error ignored;
    const char *home = archive_home(&arena, &ignored);
    if (home && flags)
        files_make_directories(home, &ignored);
    int fd =
        home ? open(arena_printf(&arena, "%s/incoming", home), O_RDONLY | O_CLOEXEC | flags, 0644)
             : -1;
    arena_close(&arena);
    return fd;
}

int history_announce(void) {
    int fd = open_announcements(O_CREAT);
    if (fd >= 0)
        flock(fd, LOCK_SH);
    return fd;
}

static void await_announced(void) {
    int fd = open_announcements(0);
    if (fd < 0)
        return;
    for (int waited = 0; waited < ANNOUNCED_MILLIS && flock(fd, LOCK_EX | LOCK_NB); waited += 5)
        poll(NULL, 0, 5);
    close(fd);
}

bool history_open(History *history, Error *error) {
    await_announced();
    archive_init_at(history, NULL);
    Arena arena = {0};
    Strings others = {0};
    char *directory = real_path(".", &arena);
    const char *workspace = directory ? invocation_find_workspace(directory, &arena) : NULL;
    bool ok = !find_nearest(history, directory, workspace, error) || settle_queue(history, error);
    if (ok && !history->entries.count)
        archive_list(&arena, &others);
    for (size_t i = 0; ok && i < others.count && !history->entries.count; i++) {
        history_close(history);
        archive_init_at(history, others.items[i]);
        history->elsewhere = true;
        ok = settle_queue(history, error);
        // Another workspace's build would be mistaken for this one's. A container's may be.
        if (workspace && (!ok || !history->project || history->project[0] == '/')) {
            history_close(history);
            archive_init_at(history, NULL);
            ok = true;
        }
    }
    vec_close(&others);
    arena_close(&arena);
    return ok;
}

bool history_is_operand(const char *operand) {
    return operand[0] == '@' && operand[1] && !operand[1 + strspn(operand + 1, "0123456789")];
}

size_t history_position(const History *history, const HistoryEntry *entry) {
    return history->entries.items + history->entries.count - entry;
}

const HistoryEntry *history_find(const History *history, const char *operand, Error *error) {
    size_t count = history->entries.count;
    unsigned long position = operand ? strtoul(operand + 1, NULL, 10) : 0;
    if (position >= 1 && position <= count)
        return &history->entries.items[count - position];
    if (count == 0)
        error_set(error, "no build is recorded yet; run `bzwhy bazel build ...`, or `bzwhy init` "
                         "to record every build of this workspace");
    else if (operand)
        error_set(error, "there is no %s: history has %s, and @1 is the latest", operand,
                  units_of(count, "run").text);
    if (count == 0 || operand)
        return NULL;
    // If nothing ever ran, the latest is as good an answer as any.
    const HistoryEntry *found = vec_last(&history->entries);
    vec_each (entry, &history->entries)
        if (entry->number == history->last_ran)
            found = entry;
    return found;
}

bool history_load(History *history, const HistoryEntry *entry, Pool *pool, Runs *runs,
                  Error *error) {
    size_t position = history_position(history, entry);
    const char *name = arena_printf(&history->arena, "@%zu", position);
    if (entry->gap)
        return error_set(error, "%s was not captured: %s", name, entry->gap);
    if (!entry->ran.spawns && !entry->cache_hits) {
        facts_merge(&runs_add(runs, pool, name)->facts, &entry->facts);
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
static bool may_need(History *history, const HistoryEntry *entry, const HistoryEntry *earlier) {
    const char *listed = entry->facts.values[FACT_BASELINE_RUNS];
    if (!listed)
        return entry->ran.spawns && (earlier->ran.spawns || earlier->cache_hits);
    return str_is_one_of(str(arena_printf(&history->arena, "%" PRIu32, earlier->number)), listed);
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
        bool needed = may_need(history, entry, --earlier);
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
    } else if (ok) {
        ok = gather_baseline(history, entry, own.items, runs, error);
    }
    baseline_order_layers(&entry->facts, runs);
    if (ok)
        vec_push(runs, vec_pop(&own));
    runs_close(&own);
    return ok;
}

void history_inform(History *history, ExplainOptions *options) {
    options->timeline = history->timeline.items;
    options->timeline_count = history->timeline.count;
    options->contents = params_contents(history);
}
