#include "bzwhy/read/store_source.h"

#include <stdio.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/read/refusals.h"
#include "bzwhy/store/store_stats.h"

typedef struct {
    Store *store;
    char *directory;
    int64_t until; // or 0
    bool has_prefix;
    char prefix[STORE_PREFIX_LIMIT + 1];
    char name[STORE_PREFIX_LIMIT + 1024];
} Source;

typedef struct {
    VEC(StoreResult) results;
    Pool prefixes;
} Results;

static void set_prefix(Source *source, Str prefix) {
    snprintf(source->prefix, sizeof source->prefix, "%.*s", STR_ARG(prefix));
    snprintf(source->name, sizeof source->name, "%s%s%s", source->directory,
             prefix.size ? ", prefix " : "", source->prefix);
}

static void keep_result(void *context, const StoreResult *result) {
    Results *all = context;
    vec_push(&all->results, *result);
    vec_last(&all->results)->prefix =
        pool_str(&all->prefixes, pool_intern(&all->prefixes, result->prefix));
}

static void results_read(Results *all, Store *store) {
    *all = (Results){0};
    pool_init(&all->prefixes);
    store_each_result(store, keep_result, all);
}

static void results_close(Results *all) {
    vec_close(&all->results);
    pool_close(&all->prefixes);
}

// That of the latest result with this key or, without one, of the latest that was uploaded.
static void choose_prefix(Source *source, const Results *all, const Digest *key) {
    const StoreResult *latest = NULL;
    vec_each (result, &all->results)
        if ((key ? digest_equal(key, &result->key) : !result->fetched) &&
            (!latest || result->stored > latest->stored))
            latest = result;
    if (latest)
        set_prefix(source, latest->prefix);
}

static bool is_wanted(const Source *source, const StoreResult *result) {
    return str_is(result->prefix, source->prefix) &&
           (!source->until || result->stored <= source->until);
}

static bool list(void *context, Arena *arena, EntryListings *listings, Error *error) {
    Source *source = context;
    Results all;
    results_read(&all, source->store);
    if (!source->has_prefix)
        choose_prefix(source, &all, NULL);
    source->has_prefix = true;
    // What was fetched before the last build can be a baseline; anything later was a hit.
    int64_t last_build = 0;
    vec_each (result, &all.results)
        if (is_wanted(source, result) && result->build > last_build)
            last_build = result->build;
    vec_each (result, &all.results)
        if (is_wanted(source, result) && (!result->fetched || result->stored < last_build))
            vec_push(listings,
                     (EntryListing){.key = arena_strdup(arena, digest_hex(&result->key).text),
                                    .stored_micros = result->stored,
                                    .build = result->build,
                                    .evicted = result->stored_again});
    results_close(&all);
    StoreStats stats;
    store_stats(source->store, &stats);
    return listings->count > 0 || stats.counts[COUNT_UPSTREAM_HITS] == 0 ||
           error_set(error, "no build has uploaded to %s, so there is no miss to explain",
                     source->name);
}

static bool load(void *context, EntryKind kind, Str hash, size_t limit, Text *bytes) {
    Source *source = context;
    Digest digest;
    if (!digest_parse(hash, &digest))
        return false;
    if (kind == ENTRY_BLOB)
        return store_load_blob(source->store, str(source->prefix), &digest, limit, bytes);
    if (!source->has_prefix &&
        store_presence(source->store, str(source->prefix), &digest) == STORE_NEVER_STORED) {
        Results all;
        results_read(&all, source->store);
        choose_prefix(source, &all, &digest);
        results_close(&all);
    }
    return store_load_result(source->store, str(source->prefix), &digest, limit, bytes);
}

bool store_source_open(const char *directory, const char *prefix, EntrySource *opened,
                       Error *error) {
    Str parsed;
    if (!store_prefix_check(prefix ? prefix : "", &parsed, error))
        return false;
    Store *store = store_open(directory, error);
    if (!store)
        return false;
    Source *source = memory_alloc(1, sizeof *source);
    source->store = store;
    source->directory = memory_strdup(directory);
    source->has_prefix = prefix != NULL;
    set_prefix(source, parsed);
    *opened = (EntrySource){.name = source->name, .list = list, .load = load, .context = source};
    return true;
}

void store_source_end_at(EntrySource *opened, int64_t micros) {
    ((Source *)opened->context)->until = micros;
}

void store_source_close(EntrySource *opened) {
    Source *source = opened->context;
    store_close(source->store);
    free(source->directory);
    free(source);
}

void store_source_read_refusals(const EntrySource *opened, Run *run) {
    const Source *source = opened->context;
    refusals_read(source->store, str(source->prefix), run);
}

bool store_source_load_contents(void *source, Str digest, size_t limit, Text *bytes) {
    return load(((EntrySource *)source)->context, ENTRY_BLOB, digest, limit, bytes);
}

void store_source_read_turned_away(const EntrySource *opened, int64_t since_millis, Build *build) {
    const Source *source = opened->context;
    StoreStats stats;
    store_stats(source->store, &stats);
    int64_t since = since_millis / 1000;
    if (stats.too_large_at && stats.too_large_at >= since)
        build->cache_warning = "413 Content Too Large";
    else if (stats.disk_full || (stats.too_small_at && stats.too_small_at >= since))
        build->cache_warning = "507 Insufficient Storage";
}
