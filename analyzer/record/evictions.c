#include "evictions.h"

#include "bzwhy/bazel/invocation.h"
#include "bzwhy/store/store.h"

static bool find_prefix(const Build *build, Str *prefix) {
    const char *url = option_value(options_find(&build->options, "remote_cache"));
    Str rest = str(url ? url : "");
    if (!str_skip(&rest, "http://") && !str_skip(&rest, "https://"))
        return false;
    str_cut(&rest, '/');
    return store_prefix_parse(rest, prefix);
}

void evictions_mark(Run *run) {
    Error ignored;
    Str prefix;
    if (!run->spawns.count || !find_prefix(&run->build, &prefix))
        return;
    const char *directory = store_default_directory(&run->arena, &ignored);
    Store *store = directory && store_exists(directory) ? store_open(directory, &ignored) : NULL;
    if (!store)
        return;
    // A URL does not say whose cache it is, but a store that knows the build's keys does.
    bool ours = false;
    vec_each (spawn, &run->spawns) {
        Digest key;
        if (!digest_parse(run_str(run, spawn->key), &key))
            continue;
        StoreFate fate = store_fate(store, prefix, &key);
        ours |= fate != STORE_NEVER_STORED;
        spawn->evicted = !spawn->cache_hit && (fate == STORE_EVICTED || fate == STORE_STORED_AGAIN);
    }
    store_close(store);
    if (ours)
        run->build.own_cache =
            build_keep(&run->build, arena_copy(&run->arena, prefix.data, prefix.size));
}
