#include "bzwhy/read/entries.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/base/units.h"
#include "bzwhy/read/entry.h"
#include "entries_closest.h"
#include "infer.h"

// Entries are read on all cores, a batch at a time, while one takes the previous batch in order.
enum { MOST_BYSTANDERS = 200, BATCH = 512 };

typedef struct {
    const Stored *stored;
    Entry entry, old;
    uint32_t baseline; // among the older results, plus one
} Loaded;

typedef struct {
    VEC(Loaded) pairs;
    Arena scratch[PARALLEL_MOST_WORKERS];
} Batch;

typedef struct {
    const EntriesIndex *older;
    size_t older_count; // only this many of its results may be baselines
    Map by_key;         // of `older`, where it is another cache
    Map taken;          // from the baselines that are in `before` to their spawns, plus one
    Indexes chosen;     // for each spawn of `after`, its baseline's, plus one
    uint32_t build;     // counts the builds in `after`, if it holds more than one
    Map rerun;          // the `names` of what is in `after`
    Run *before, *after;
    ArgumentReader old_arguments, new_arguments;
    const EntrySource *newer;
    Batch wanted, loaded;
} Pairing;

static void describe_run(Run *run) {
    run->format = "cache entries";
    run->lacks = LACKS_INPUTS | LACKS_TIMES;
}

static uint32_t same_key(const Pairing *pairing, const Stored *stored) {
    return map_get(&pairing->by_key, hash_str(str(stored->key)));
}

static uint32_t find_baseline(const Pairing *pairing, const Stored *stored, const Entry *entry) {
    const EntriesIndex *older = pairing->older;
    uint32_t at = same_key(pairing, stored);
    if (at)
        return at;
    at = pairing->build ? stored->same_paths : map_get(&older->by_paths, stored->paths);
    while (at > pairing->older_count)
        at = older->results.items[at - 1].same_paths;
    if (at)
        return entries_closest(older, at, entry);
    at = pairing->build ? stored->same_names : map_get(&older->by_names, stored->names);
    while (at > pairing->older_count)
        at = older->results.items[at - 1].same_names;
    return at;
}

static void load_pair(const Pairing *pairing, Loaded *pair, Arena *scratch) {
    pair->entry = entry_load(pairing->newer, str(pair->stored->key), scratch);
    pair->baseline = find_baseline(pairing, pair->stored, &pair->entry);
    if (!pair->baseline)
        return;
    const char *key = pairing->older->results.items[pair->baseline - 1].key;
    pair->old = entry_load(pairing->older->cache, str(key), scratch);
    // Garbage collection takes Actions and Commands first. Compare only what both still have.
    if (!pair->old.command || !pair->entry.command)
        pair->old.command = pair->entry.command = NULL;
    if (!pair->old.action || !pair->entry.action)
        pair->old.action = pair->entry.action = NULL;
}

static void take_pair(Pairing *pairing, const Loaded *pair) {
    const Stored *stored = pair->stored;
    uint32_t at = pair->baseline;
    if (at && !map_get(&pairing->taken, at)) {
        entry_add_spawn(pairing->before, pair->old, &pairing->old_arguments);
        *map_slot(&pairing->taken, at) = (uint32_t)pairing->before->spawns.count;
    }
    vec_push(&pairing->chosen, map_get(&pairing->taken, at));
    *map_slot(&pairing->rerun, stored->names) = true;
    Spawn *spawn = entry_add_spawn(pairing->after, pair->entry, &pairing->new_arguments);
    spawn->evicted = stored->evicted;
    spawn->run_number = pairing->build;
    // A later build's baseline may be this very result, so its absence from `before` cannot tell.
    if (pairing->build && !at && !stored->evicted)
        spawn->miss = MISS_NEW;
}

// The first turn is the long one.
static void take_turn(void *context, size_t worker, size_t turn) {
    Pairing *pairing = context;
    if (turn)
        load_pair(pairing, &pairing->wanted.pairs.items[turn - 1],
                  &pairing->wanted.scratch[worker]);
    else
        vec_each (pair, &pairing->loaded.pairs)
            take_pair(pairing, pair);
}

static void advance(Pairing *pairing) {
    parallel_for(1 + pairing->wanted.pairs.count, take_turn, pairing);
    Batch spent = pairing->loaded;
    spent.pairs.count = 0;
    for (size_t i = 0; i < PARALLEL_MOST_WORKERS; i++)
        arena_reset(&spent.scratch[i]);
    pairing->loaded = pairing->wanted;
    pairing->wanted = spent;
}

static void add_pair(Pairing *pairing, const Stored *stored) {
    vec_push(&pairing->wanted.pairs, (Loaded){.stored = stored});
    if (pairing->wanted.pairs.count == BATCH)
        advance(pairing);
}

static void finish_pairs(Pairing *pairing) {
    while (pairing->wanted.pairs.count || pairing->loaded.pairs.count)
        advance(pairing);
}

static void batch_close(Batch *batch) {
    vec_close(&batch->pairs);
    for (size_t i = 0; i < PARALLEL_MOST_WORKERS; i++)
        arena_close(&batch->scratch[i]);
}

// Some actions that did not run. Without them, a change to one target's flags would seem to have
// reached every target.
static void add_bystanders(Pairing *pairing) {
    const EntriesIndex *older = pairing->older;
    Arena scratch = {0};
    size_t added = 0;
    for (uint32_t at = (uint32_t)pairing->older_count; at && added < MOST_BYSTANDERS; at--) {
        const Stored *stored = &older->results.items[at - 1];
        if (map_get(&older->by_paths, stored->paths) != at ||
            map_get(&pairing->rerun, stored->names))
            continue;
        added++;
        arena_reset(&scratch);
        Entry entry = entry_load(older->cache, str(stored->key), &scratch);
        if (entry.command)
            entry_add_spawn(pairing->before, entry, &pairing->old_arguments);
    }
    arena_close(&scratch);
}

static void note_unreadable(Run *run, const EntriesIndex *index) {
    if (index->unreadable)
        run->partial = arena_printf(&run->arena, "%s in it cannot be read",
                                    units_of(index->unreadable, "result").text);
}

// Pairs the results of `newer` from `first` on, unless a later one replaced them.
static void pair_latest(Pairing *pairing, const EntriesIndex *newer, size_t first) {
    for (size_t i = first; i < newer->results.count; i++) {
        const Stored *stored = &newer->results.items[i];
        uint32_t twin = same_key(pairing, stored);
        if (map_get(&newer->by_paths, stored->paths) == i + 1 &&
            (!twin || pairing->older->results.items[twin - 1].contents != stored->contents))
            add_pair(pairing, stored);
    }
    finish_pairs(pairing);
}

static bool repeats_outputs(const EntriesIndex *index, size_t first) {
    for (size_t i = first; i < index->results.count; i++)
        if (index->results.items[i].same_paths > first)
            return true;
    return false;
}

// Pairs every result from `first` on with what the cache held when its own build began.
static void pair_each_build(Pairing *pairing, size_t first) {
    const EntriesIndex *index = pairing->older;
    pairing->build = 1;
    for (size_t i = first; i < index->results.count; i++) {
        if (i > first && entries_index_starts_build(index, i, pairing->older_count)) {
            finish_pairs(pairing);
            pairing->build++;
            pairing->older_count = i;
        }
        add_pair(pairing, &index->results.items[i]);
    }
    finish_pairs(pairing);
    pairing->older_count = first;
    pairing->after->chosen_baselines =
        run_list(pairing->after, pairing->chosen.items, pairing->chosen.count);
}

static void pair_all(Pairing *pairing, const EntriesIndex *newer, size_t first) {
    pairing->newer = newer->cache;
    describe_run(pairing->before);
    describe_run(pairing->after);
    // It stands for all that the cache held, so what it lacks was never built there.
    pairing->before->lacks |= LACKS_EVENTS;
    if (newer == pairing->older && repeats_outputs(newer, first))
        pair_each_build(pairing, first);
    else
        pair_latest(pairing, newer, first);
    add_bystanders(pairing);
    infer_pair(pairing->before, pairing->after);
    note_unreadable(pairing->after, newer);
    map_close(&pairing->by_key);
    map_close(&pairing->taken);
    map_close(&pairing->rerun);
    vec_close(&pairing->chosen);
    arguments_close(&pairing->old_arguments);
    arguments_close(&pairing->new_arguments);
    batch_close(&pairing->wanted);
    batch_close(&pairing->loaded);
}

static void name_window(const EntrySource *cache, int64_t start_millis, Run *before, Run *after) {
    Figure moment = units_date(start_millis);
    before->name = arena_printf(&before->arena, "%s before %s", cache->name, moment.text);
    after->name = arena_printf(&after->arena, "%s since %s", cache->name, moment.text);
}

bool entries_read_latest(const EntrySource *cache, int64_t since_millis, Run *before, Run *after,
                         Error *error) {
    EntriesIndex index;
    bool ok = entries_index_open(&index, cache, error);
    if (ok && !index.results.count)
        ok = error_set(error, "%s holds no results%s", cache->name,
                       index.unreadable ? " that can be read" : " yet");
    if (ok) {
        size_t first = since_millis ? 0 : entries_index_latest_build(&index);
        while (first < index.results.count && index.results.items[first].end < since_millis)
            first++;
        Pairing pairing = {.older = &index, .older_count = first, .before = before, .after = after};
        pair_all(&pairing, &index, first);
        name_window(cache, since_millis ? since_millis : index.results.items[first].start, before,
                    after);
    }
    entries_index_close(&index);
    return ok;
}

bool entries_read_pair(const EntrySource *older, const EntrySource *newer, Run *before, Run *after,
                       Error *error) {
    EntriesIndex old = {0}, new = {0};
    bool ok = entries_index_open(&old, older, error) && entries_index_open(&new, newer, error);
    if (ok) {
        Pairing pairing = {
            .older = &old, .older_count = old.results.count, .before = before, .after = after};
        for (uint32_t i = 0; i < old.results.count; i++) {
            const char *key = old.results.items[i].key;
            *map_slot(&pairing.by_key, hash_str(str(key))) = i + 1;
        }
        pair_all(&pairing, &new, 0);
        note_unreadable(before, &old);
    }
    entries_index_close(&old);
    entries_index_close(&new);
    return ok;
}

bool entries_read_key(const EntrySource *cache, Str key, Run *run, Error *error) {
    Arena arena = {0};
    Entry entry = entry_load(cache, key, &arena);
    if (entry.command) {
        describe_run(run);
        ArgumentReader arguments = {0};
        entry_add_spawn(run, entry, &arguments);
        arguments_close(&arguments);
        infer_spawns(run);
    }
    arena_close(&arena);
    if (!entry.command && (entry.result || entry.action))
        return error_set(error, "%s knows the key %.*s, but no longer holds its command",
                         cache->name, STR_ARG(key));
    return entry.command ||
           error_set(error, "%s has no action with the key %.*s", cache->name, STR_ARG(key));
}
