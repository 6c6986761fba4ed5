#include "bzwhy/read/includes.h"

#include "bzwhy/base/depfile.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/bazel/output_base.h"

enum { DEPFILE_LIMIT = 16 << 20 };

static Id find_depfile(const Run *run, const Spawn *spawn) {
    vec_each (output, &spawn->outputs)
        if (spawn->outputs.count > 1 && str_ends(run_str(run, *output), ".d"))
            return *output;
    return 0;
}

// Any rule may write such a file, but only Bazel's own compiles are pruned by it.
bool includes_are_discovered(const Run *run, const Spawn *spawn) {
    return str_is_one_of(run_str(run, spawn->mnemonic), "CppCompile ObjcCompile") &&
           find_depfile(run, spawn);
}

static void open_cache(void *context) {
    Includes *includes = context;
    ActionCache *cache = &includes->cache;
    Text path = {0};
    Error ignored;
    text_printf(&path, "%s/action_cache", includes->output_base);
    if (!action_cache_open(cache, path.data, &ignored))
        cache->entries.count = cache->stretches.count = 0;
    includes->execroot = output_base_execroot(includes->output_base, &cache->arena);
    text_close(&path);
}

void includes_prefetch(Includes *includes) {
    if (includes->output_base && !includes->opening.body)
        task_start(&includes->opening, open_cache, includes);
}

// The cache's own numbers for strings give way to Ids.
static void load(Includes *includes) {
    ActionCache *cache = &includes->cache;
    includes->loaded = true;
    includes_prefetch(includes);
    task_finish(&includes->opening);
    Indexes ids = {0};
    Text plain = {0};
    vec_each (string, &cache->strings)
        vec_push(&ids, pool_find(includes->pool, utf8_undouble(*string, &plain)));
    // Bazel 0.24 lists the compile's own .d file, which would make it depend on itself.
    vec_each (stretch, &cache->stretches)
        vec_each (string, stretch)
            *string =
                str_ends(cache->strings.items[*string], ".d") ? 0 : *indexes_at(&ids, *string);
    for (uint32_t i = 0; i < cache->entries.count; i++)
        *indexes_at(&includes->entry_by_output, *indexes_at(&ids, cache->entries.items[i].output)) =
            i + 1;
    vec_close(&ids);
    text_close(&plain);
}

static bool read_depfile(Includes *includes, const char *path, List *groups) {
    ActionCache *cache = &includes->cache;
    Text contents = {0}, word = {0};
    Indexes paths = {0};
    text_printf(&word, "%s/%s", includes->execroot, path);
    bool found = files_read_plain(word.data, DEPFILE_LIMIT, &contents) && contents.size;
    for (Str rest = text_str(&contents);
         text_truncate(&word, 0), depfile_take_word(&rest, &word);) {
        Str name = text_str(&word);
        str_skip(&name, "./");
        Id id = pool_find(includes->pool, name);
        if (id)
            vec_push(&paths, id);
    }
    if (found) {
        *groups = list_copy(&cache->arena, &(uint32_t){(uint32_t)cache->stretches.count}, 1);
        vec_push(&cache->stretches, list_copy(&cache->arena, paths.items, paths.count));
    }
    vec_close(&paths);
    text_close(&word);
    text_close(&contents);
    return found;
}

bool includes_find(Includes *includes, const Run *run, const Spawn *spawn, List *groups) {
    if (!includes->loaded)
        load(includes);
    vec_each (output, &spawn->outputs) {
        uint32_t entry = *indexes_at(&includes->entry_by_output, *output);
        if (entry && *output) {
            *groups = includes->cache.entries.items[entry - 1].discovered;
            return true;
        }
    }
    return includes->execroot &&
           read_depfile(includes, run_text(run, find_depfile(run, spawn)), groups);
}

void includes_close(Includes *includes) {
    task_finish(&includes->opening);
    action_cache_close(&includes->cache);
    vec_close(&includes->entry_by_output);
}
