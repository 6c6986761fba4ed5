#include "bzwhy/read/caches.h"

#include <unistd.h>

#include "bzwhy/read/disk_cache.h"
#include "bzwhy/read/entry.h"
#include "bzwhy/read/store_source.h"
#include "bzwhy/store/store.h"

bool caches_detect(const char *directory) {
    return disk_cache_detect(directory) || store_exists(directory);
}

bool caches_add(Caches *caches, const char *directory, EntrySource *source, Error *error) {
    OpenCache cache = {0};
    directory = arena_strdup(&caches->arena, directory);
    if (access(directory, R_OK) != 0)
        return error_errno(error, "cannot open %s", directory);
    if (store_exists(directory)) {
        if (!store_source_open(directory, NULL, &cache.source, error))
            return false;
        cache.close = store_source_close;
    } else if (disk_cache_detect(directory)) {
        cache.source = disk_cache_source(directory);
    } else {
        return error_set(error, "%s is neither a --disk_cache nor a store of `bzwhy serve`",
                         directory);
    }
    vec_push(&caches->open, cache);
    if (source)
        *source = cache.source;
    return true;
}

void caches_close(Caches *caches) {
    vec_each (cache, &caches->open)
        if (cache->close)
            cache->close(&cache->source);
    vec_close(&caches->open);
    arena_close(&caches->arena);
}

bool caches_is_key(const char *operand, Str *key) {
    return entry_parse_key(str(operand), key) && access(operand, F_OK) != 0;
}

static void add_default(Caches *caches) {
    Error ignored;
    const char *directory =
        caches->tried_default ? NULL : store_default_directory(&caches->arena, &ignored);
    if (directory && store_exists(directory))
        caches_add(caches, directory, NULL, &ignored);
    caches->tried_default = true;
}

bool caches_find(Caches *caches, Str key, EntrySource *source, Error *error) {
    add_default(caches);
    Text bytes = {0};
    bool found = false;
    for (size_t i = 0; i < caches->open.count && !found; i++) {
        *source = caches->open.items[i].source;
        found = source->load(source->context, ENTRY_RESULT, key, ENTRY_SIZE_LIMIT, &bytes) ||
                source->load(source->context, ENTRY_BLOB, key, ENTRY_SIZE_LIMIT, &bytes);
    }
    text_close(&bytes);
    if (!caches->open.count)
        return error_set(error, "%.*s is no file. If it is a key, name its cache with --cache DIR",
                         STR_ARG(key));
    return found || error_set(error, "%s has no entry %.*s; name another cache with --cache DIR",
                              caches->open.items[0].source.name, STR_ARG(key));
}

bool caches_load(void *context, Str digest, size_t limit, Text *bytes) {
    Caches *caches = context;
    add_default(caches);
    vec_each (cache, &caches->open)
        if (cache->source.load(cache->source.context, ENTRY_BLOB, digest, limit, bytes))
            return true;
    return false;
}
