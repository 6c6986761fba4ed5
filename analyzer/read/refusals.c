#include "bzwhy/read/refusals.h"

#include "bzwhy/store/refusal.h"

void refusals_read(Store *store, Str prefix, Run *run) {
    Number start = run->build.start_seconds;
    int64_t since = start.known ? start.value * 1000000 : REFUSAL_SINCE_UPLOAD;
    Text buffer = {0};
    vec_each (spawn, &run->spawns) {
        Digest key;
        if (!digest_parse(run_str(run, spawn->key), &key))
            continue;
        FileDifferences files =
            refusal_find(store, prefix, &key, spawn->cache_hit ? 0 : since, &buffer);
        Pair pairs[NAMED_FILES_LIMIT] = {0};
        // A hit may have gone back to the earlier system.
        for (size_t i = 0; i < files.count; i++)
            pairs[i] = (Pair){
                pool_intern(run->pool, files.items[i].path),
                pool_intern(run->pool, str(spawn->cache_hit ? "changed" : files.items[i].how))};
        spawn->system_files = run_pairs(run, pairs, files.count);
    }
    text_close(&buffer);
}
