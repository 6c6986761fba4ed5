#include "evictions.h"

#include "bzwhy/bazel/invocation.h"
#include "bzwhy/read/refusals.h"

static bool find_prefix(const Build *build, Str *prefix) {
    const char *url = option_value(options_find(&build->options, "remote_cache"));
    // A container's relay adds the option itself.
    if (!url && build->own_cache)
        return store_prefix_parse(str(build->own_cache), prefix);
    Str rest = str(url ? url : "");
    if (!str_skip(&rest, "http://") && !str_skip(&rest, "https://"))
        return false;
    str_cut(&rest, '/');
    return store_prefix_parse(rest, prefix);
}

// The set-up that `bzwhy serve` prints names a helper in its store.
static const char *find_store(const Build *build, Arena *arena) {
    Error ignored;
    vec_each (option, &build->options) {
        Str path = str(option->text);
        if (strcmp(option->name, "credential_helper") != 0 || !str_ends(path, "/credential-helper"))
            continue;
        const char *directory = strchr(path.data, '/');
        return arena_copy(arena, directory, (size_t)(strrchr(path.data, '/') - directory));
    }
    return store_default_directory(arena, &ignored);
}

void evictions_mark(Run *run) {
    Error ignored;
    Str prefix;
    bool has_prefix = find_prefix(&run->build, &prefix);
    run->build.own_cache = NULL;
    if (!run->spawns.count || !has_prefix)
        return;
    const char *directory = find_store(&run->build, &run->arena);
    Store *store = directory && store_exists(directory) ? store_open(directory, &ignored) : NULL;
    if (!store)
        return;
    // A URL does not say whose cache it is, but a store that knows the build's keys does.
    bool ours = false;
    vec_each (spawn, &run->spawns) {
        Digest key;
        if (!digest_parse(run_str(run, spawn->key), &key))
            continue;
        StorePresence presence = store_presence(store, prefix, &key);
        ours |= presence != STORE_NEVER_STORED;
        spawn->evicted = !spawn->cache_hit && presence_was_evicted(presence);
    }
    refusals_read(store, prefix, run);
    store_close(store);
    if (ours)
        run->build.own_cache = build_keep(&run->build, arena_str(&run->arena, prefix));
}
