// Entries become spawns that hold hashes in place of their commands, variables and inputs.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/read/action_cache.h"
#include "infer.h"

typedef struct {
    const ActionCache *cache;
    Run *run;
    Map param_files; // from the hash of a path to an index plus one into `param_hashes`
    VEC(uint64_t) param_hashes;
    uint32_t *files; // for each string
    uint32_t *sets;  // for each stretch
    Text scratch;
} Conversion;

static void describe_run(const ActionCache *cache, Run *run) {
    run->oldest_bazel = cache->format->oldest_bazel;
    run->newest_bazel = cache->format->newest_bazel;
    run->format = "action cache";
    run->lacks = LACKS_COMMANDS | LACKS_INPUTS | LACKS_TIMES | LACKS_EVENTS;
    run->partial = cache->partial ? arena_strdup(&run->arena, cache->partial) : NULL;
}

// Manifests, symlinks and the like, which Bazel makes itself in no time.
static bool needs_no_spawn(Str path) {
    static const char *const endings[] = {
        ".params", ".runfiles_manifest", ".repo_mapping",      ".runfiles",
        ".cppmap", ".runfiles/MANIFEST", "/stable-status.txt", "/volatile-status.txt"};
    if (str_ends(path, ".o"))
        return false;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(path, endings[i]))
            return true;
    Str inner = infer_without_configuration(path);
    return str_starts(inner, "internal/") || str_starts(inner, "bin/_solib_") ||
           str_contains(inner, "/_virtual_includes/");
}

// OUTPUT-2.params holds part of the command that makes OUTPUT.
static void note_param_file(Conversion *conversion, const ActionCacheEntry *entry, Str path) {
    if (!str_ends(path, ".params"))
        return;
    if (str_ends(path, "-2.params"))
        pool_intern(conversion->run->pool, path); // tells infer_spawns of a link
    while (path.size && path.data[path.size - 1] != '-')
        path.size--;
    path.size -= path.size > 0;
    uint32_t *slot = map_slot(&conversion->param_files, hash_str(path));
    if (!*slot) {
        vec_push(&conversion->param_hashes, 0);
        *slot = (uint32_t)conversion->param_hashes.count;
    }
    conversion->param_hashes.items[*slot - 1] += entry->command ? entry->command : entry->files;
}

static Id stand_in(Run *run, uint64_t value) {
    char hex[16];
    for (size_t i = 0; i < sizeof hex; i++, value >>= 4)
        hex[i] = "0123456789abcdef"[value & 15];
    return pool_intern(run->pool, (Str){hex, sizeof hex});
}

static uint32_t file_for(Conversion *conversion, uint32_t string) {
    if (!conversion->files[string]) {
        Str path = utf8_undouble(conversion->cache->strings.items[string], &conversion->scratch);
        File file = {.path = pool_intern(conversion->run->pool, path)};
        conversion->files[string] = run_add_file(conversion->run, file);
    }
    return conversion->files[string];
}

static uint32_t set_for(Conversion *conversion, uint32_t stretch) {
    if (!conversion->sets[stretch]) {
        List strings = conversion->cache->stretches.items[stretch];
        List files = run_list(conversion->run, strings.items, strings.count);
        vec_each (file, &files)
            *file = file_for(conversion, *file);
        conversion->sets[stretch] = run_add_set(conversion->run, (FileSet){.files = files});
    }
    return conversion->sets[stretch];
}

static uint32_t add_discovered(Conversion *conversion, const ActionCacheEntry *entry) {
    List sets = run_list(conversion->run, entry->discovered.items, entry->discovered.count);
    vec_each (set, &sets)
        *set = set_for(conversion, *set);
    return sets.count ? run_add_set(conversion->run, (FileSet){.sets = sets}) : 0;
}

static void add_spawn(Conversion *conversion, const ActionCacheEntry *entry, Str path) {
    Run *run = conversion->run;
    uint32_t slot = map_get(&conversion->param_files, hash_str(path));
    uint64_t params = slot ? conversion->param_hashes.items[slot - 1] : 0;
    Id files = stand_in(run, entry->files);
    Spawn spawn = {SPAWN_UNRESTRICTED};
    if (conversion->cache->format->merged) {
        spawn.merged_digest = files;
    } else {
        spawn.command_digest = stand_in(run, entry->command + params);
        spawn.env_digest = stand_in(run, entry->env);
        spawn.inputs_digest = files;
    }
    // The hash covers the outputs, so while it stays the same they do.
    uint32_t output = file_for(conversion, entry->output);
    run->files.items[output].digest = files;
    spawn.produced = run_list(run, &output, 1);
    spawn.outputs = run_list(run, &run->files.items[output].path, 1);
    spawn.inputs = add_discovered(conversion, entry);
    vec_push(&run->spawns, spawn);
}

static void convert(const ActionCache *cache, Run *run) {
    Conversion conversion = {.cache = cache, .run = run};
    conversion.files = memory_alloc(cache->strings.count, sizeof *conversion.files);
    conversion.sets = memory_alloc(cache->stretches.count, sizeof *conversion.sets);
    describe_run(cache, run);
    vec_reserve(&run->spawns, cache->entries.count);
    vec_reserve(&conversion.param_hashes, 1);
    vec_each (entry, &cache->entries)
        note_param_file(&conversion, entry, cache->strings.items[entry->output]);
    vec_each (entry, &cache->entries) {
        Str path = cache->strings.items[entry->output];
        if (!needs_no_spawn(path))
            add_spawn(&conversion, entry, path);
    }
    free(conversion.files);
    free(conversion.sets);
    map_close(&conversion.param_files);
    vec_close(&conversion.param_hashes);
    text_close(&conversion.scratch);
}

bool action_cache_read(const char *directory, Run *run, Error *error) {
    ActionCache cache;
    bool ok = action_cache_open(&cache, directory, error);
    if (ok)
        convert(&cache, run);
    // First, since inference takes as much memory again.
    action_cache_close(&cache);
    if (ok)
        infer_spawns(run);
    return ok;
}
