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
    Source *source;
    const Digest *key; // or NULL for any
    int64_t latest;
} Search;

static void set_prefix(Source *source, Str prefix) {
    snprintf(source->prefix, sizeof source->prefix, "%.*s", STR_ARG(prefix));
    snprintf(source->name, sizeof source->name, "%s%s%s", source->directory,
             prefix.size ? ", prefix " : "", source->prefix);
}

static void take_prefix_if_later(void *context, const StoreResult *result) {
    Search *search = context;
    if (result->stored <= search->latest ||
        (search->key ? memcmp(search->key, &result->key, sizeof result->key) != 0
                     : result->fetched))
        return;
    search->latest = result->stored;
    set_prefix(search->source, result->prefix);
}

static void find_prefix(Source *source, const Digest *key) {
    store_each_result(source->store, take_prefix_if_later, &(Search){source, key, INT64_MIN});
}

typedef struct {
    Str prefix;
    int64_t last_build; // what was fetched before it can be a baseline; anything later was a hit
    Arena *arena;
    EntryListings *listings;
    int64_t until;
} Listing;

static void find_last_build(void *context, const StoreResult *result) {
    Listing *listing = context;
    if (str_equal(result->prefix, listing->prefix) && result->stored <= listing->until &&
        result->build > listing->last_build)
        listing->last_build = result->build;
}

static void add_listing(void *context, const StoreResult *result) {
    const Listing *listing = context;
    if (str_equal(result->prefix, listing->prefix) && result->stored <= listing->until &&
        (!result->fetched || result->stored < listing->last_build))
        vec_push(listing->listings,
                 (EntryListing){.key = arena_strdup(listing->arena, digest_hex(&result->key).text),
                                .stored_micros = result->stored,
                                .build = result->build,
                                .evicted = result->stored_again});
}

static bool list(void *context, Arena *arena, EntryListings *listings, Error *error) {
    Source *source = context;
    if (!source->has_prefix)
        find_prefix(source, NULL);
    source->has_prefix = true;
    Listing listing = {str(source->prefix), 0, arena, listings,
                       source->until ? source->until : INT64_MAX};
    StoreStats stats;
    store_stats(source->store, &stats);
    if (stats.counts[COUNT_UPSTREAM_HITS] > 0)
        store_each_result(source->store, find_last_build, &listing);
    store_each_result(source->store, add_listing, &listing);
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
        store_presence(source->store, str(source->prefix), &digest) == STORE_NEVER_STORED)
        find_prefix(source, &digest);
    return store_load_result(source->store, str(source->prefix), &digest, limit, bytes);
}

bool store_source_open(const char *directory, const char *prefix, EntrySource *opened,
                       Error *error) {
    Str parsed;
    if (!store_prefix_parse(str(prefix ? prefix : ""), &parsed))
        return error_set(error, "\"%s\" cannot be the path of a cache URL", prefix);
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
