// The catalog's work in the background.
//
// Servers that share an upstream share one list there. Each reads it, and writes it back if it
// lacks a build of their own. Two that do so at once can undo each other, so a writer looks again.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/store/store_stats.h"
#include "bzwhy/team/entry.h"
#include "catalog.h"

enum { TICK_MILLIS = 2000, RECHECKS = 3, SHARED_BUILDS = 2000 };
// The newest builds may fill this part of the store, however long ago they were read.
enum { KEPT_PART = 10 };

static void add_found(void *catalog, const StoreResult *result) {
    Error ignored;
    catalog_add_stored(catalog, result->prefix, &result->key, &ignored);
}

// Returns whether the upstream's list lacks any of our newest builds.
static bool merge(Catalog *catalog, Team *team, Str lines) {
    Map theirs = {0};
    Error ignored;
    while (lines.size) {
        Str line = str_cut(&lines, '\n');
        *map_slot(&theirs, hash_str(line)) = true;
        team_add(team, line, LISTED_UPSTREAM, &ignored);
    }
    const Abstracts *builds = catalog_builds(catalog, str(team->prefix));
    bool lacks = false;
    for (size_t i = builds->count; i-- && builds->count - i <= SHARED_BUILDS;)
        lacks |= team_listed(team, builds->items[i].id) & LISTED_HERE &&
                 !map_get(&theirs, hash_str(str(builds->items[i].line)));
    map_close(&theirs);
    return lacks;
}

// Called with the lock, which it drops for the requests.
static void exchange(Catalog *catalog, Team *team) {
    Digest key = entry_catalog_key();
    Text result = {0}, lines = {0};
    bool is_recheck = team->wanted == team->done;
    uint64_t ticket = team->wanted += is_recheck;
    uv_mutex_unlock(&catalog->lock);
    bool ok = upstream_read_result(catalog->upstream, &team->space, &key, &result);
    entry_unpack_catalog(text_str(&result), &lines);
    uv_mutex_lock(&catalog->lock);
    bool lacks = merge(catalog, team, text_str(&lines));
    if (ok && lacks) {
        text_truncate(&lines, 0);
        text_truncate(&result, 0);
        catalog_add_lines(&team->builds, str(""), 0, SHARED_BUILDS, &lines);
        uv_mutex_unlock(&catalog->lock);
        entry_pack_catalog(text_str(&lines), &result);
        upstream_write_result(catalog->upstream, &team->space, &key, text_str(&result));
        uv_mutex_lock(&catalog->lock);
    }
    // While the upstream cannot be read, no recheck is used up.
    team->rechecks = !lacks ? 0 : is_recheck ? team->rechecks - ok : RECHECKS;
    team->done = ticket;
    text_close(&result);
    text_close(&lines);
}

static void keep_team(Catalog *catalog, const Team *team, uint64_t room) {
    for (size_t i = team->builds.count; i--;) {
        const Abstract *build = &team->builds.items[i];
        uint64_t bytes = build->bytes + strlen(build->line);
        Digest key;
        if (bytes > room)
            return;
        room -= bytes;
        digest_parse(str(build->id), &key);
        store_keep_result(catalog->store, &team->space, &key);
    }
}

// An entry is evicted once a storeful has been used after it, so this is needed only that often.
static void keep_newest(Catalog *catalog) {
    StoreLoad load = store_load(catalog->store);
    if (load.received - catalog->kept_at < load.max_size / 8)
        return;
    catalog->kept_at = load.received;
    size_t teams = 0;
    vec_each (team, &catalog->teams)
        teams += (*team)->builds.count > 0;
    for (size_t i = 0; teams && i < catalog->teams.count; i++)
        keep_team(catalog, catalog->teams.items[i], load.max_size / KEPT_PART / teams);
}

// Returns whether there was any.
static bool exchange_wanted(Catalog *catalog, bool rechecks_too) {
    bool any = false;
    for (size_t i = 0; catalog->upstream && i < catalog->teams.count; i++) {
        Team *team = catalog->teams.items[i];
        if (team->wanted == team->done && !(rechecks_too && team->rechecks))
            continue;
        exchange(catalog, team);
        any = true;
    }
    return any;
}

// The directory of a store that is gone is being deleted, or is another server's by now.
static void save_usage(const Catalog *catalog) {
    if (!store_is_gone(catalog->store))
        usage_save(catalog->usage);
}

static void run(void *context) {
    Catalog *catalog = context;
    store_each_build(catalog->store, add_found, catalog);
    uv_mutex_lock(&catalog->lock);
    catalog->is_read = true;
    vec_each (team, &catalog->teams)
        (*team)->rechecks = RECHECKS;
    for (uint64_t next_tick = 0; !catalog->stopping;) {
        uint64_t now = uv_hrtime();
        bool ticks = now >= next_tick;
        if (ticks) {
            next_tick = now + (uint64_t)TICK_MILLIS * 1000000;
            keep_newest(catalog);
            uv_mutex_unlock(&catalog->lock);
            save_usage(catalog);
            uv_mutex_lock(&catalog->lock);
        }
        if (!exchange_wanted(catalog, ticks) && !catalog->stopping)
            (void)uv_cond_timedwait(&catalog->wake, &catalog->lock, next_tick - now);
    }
    exchange_wanted(catalog, true);
    uv_mutex_unlock(&catalog->lock);
    save_usage(catalog);
}

Catalog *catalog_open(Store *store, Upstream *upstream, Usage *usage, bool blake3) {
    Catalog *catalog = memory_alloc(1, sizeof *catalog);
    *catalog = (Catalog){.store = store, .upstream = upstream, .usage = usage, .blake3 = blake3};
    if (uv_mutex_init(&catalog->lock) || uv_cond_init(&catalog->wake) ||
        uv_thread_create(&catalog->thread, run, catalog))
        memory_exhausted();
    return catalog;
}

void catalog_close(Catalog *catalog) {
    if (!catalog)
        return;
    uv_mutex_lock(&catalog->lock);
    catalog->stopping = true;
    uv_cond_signal(&catalog->wake);
    uv_mutex_unlock(&catalog->lock);
    uv_thread_join(&catalog->thread);
    vec_each (team, &catalog->teams) {
        team_close(*team);
        free(*team);
    }
    vec_close(&catalog->teams);
    uv_cond_destroy(&catalog->wake);
    uv_mutex_destroy(&catalog->lock);
    free(catalog);
}

uint64_t catalog_request(Catalog *catalog, Str prefix) {
    if (!catalog->upstream)
        return 0;
    uv_mutex_lock(&catalog->lock);
    Team *team = catalog_team(catalog, prefix, true);
    uint64_t ticket = team ? ++team->wanted : 0;
    uv_cond_signal(&catalog->wake);
    uv_mutex_unlock(&catalog->lock);
    return ticket;
}

bool catalog_is_current(Catalog *catalog, Str prefix, uint64_t ticket) {
    uv_mutex_lock(&catalog->lock);
    const Team *team = catalog_team(catalog, prefix, false);
    bool current = catalog->is_read && (!team || team->done >= ticket);
    uv_mutex_unlock(&catalog->lock);
    return current;
}
