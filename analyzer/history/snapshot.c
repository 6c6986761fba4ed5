#include "bzwhy/history/snapshot.h"

#include "bzwhy/model/timeline.h"

// Format 2, the first that was released, has secrets in clear, and no system files.
static const Format FORMAT = {"bzwhy snapshot", 3};
enum { OLDEST_FORMAT = 2 };

// In place of a bound on indexes: the list holds strings.
#define IDS SIZE_MAX

static void code_list(Snapshot *snapshot, List *list, size_t bound) {
    Codec *codec = &snapshot->codec;
    size_t count = codec_count(codec, list->count);
    snapshot->list.count = 0;
    for (size_t i = 0; i < count && !codec->failed; i++) {
        uint32_t item = codec_reads(codec) ? 0 : list->items[i];
        if (bound == IDS)
            codec_id(codec, &item);
        else
            codec_index(codec, &item, bound);
        vec_push(&snapshot->list, item);
    }
    if (codec_reads(codec))
        *list = run_list(snapshot->run, snapshot->list.items, snapshot->list.count);
}

static void code_pairs(Snapshot *snapshot, Pairs *pairs) {
    Codec *codec = &snapshot->codec;
    snapshot->pairs.count = 0;
    vec_each (pair, pairs)
        vec_push(&snapshot->pairs, *pair);
    codec_each (codec, pair, &snapshot->pairs, 0) {
        codec_id(codec, &pair->name);
        codec_id(codec, &pair->value);
    }
    if (codec_reads(codec))
        *pairs = run_pairs(snapshot->run, snapshot->pairs.items, snapshot->pairs.count);
}

void snapshot_code_spawn(Snapshot *snapshot, Spawn *spawn) {
    Codec *codec = &snapshot->codec;
    codec_id(codec, &spawn->label);
    codec_id(codec, &spawn->mnemonic);
    code_list(snapshot, &spawn->args, IDS);
    code_pairs(snapshot, &spawn->env);
    code_pairs(snapshot, &spawn->platform);
    codec_index(codec, &spawn->inputs, snapshot->run->sets.count);
    code_list(snapshot, &spawn->outputs, IDS);
    code_list(snapshot, &spawn->produced, snapshot->run->files.count);
    codec_id(codec, &spawn->key);
    codec_id(codec, &spawn->runner);
    codec_id(codec, &spawn->status);
    codec_u32(codec, (uint32_t *)&spawn->exit_code);
    codec_i64(codec, &spawn->timeout_millis);
    codec_i64(codec, &spawn->start_millis);
    codec_i64(codec, &spawn->millis);
    codec_bool(codec, &spawn->cache_hit);
    codec_bool(codec, &spawn->cacheable);
    codec_bool(codec, &spawn->remotable);
    codec_bool(codec, &spawn->remote_cacheable);
    codec_bool(codec, &spawn->evicted);
    codec_u32(codec, &spawn->run_number);
    if (codec->version >= 3)
        code_pairs(snapshot, &spawn->system_files);
}

static void code_tree(Snapshot *snapshot, RunfilesTree *tree) {
    Codec *codec = &snapshot->codec;
    codec_id(codec, &tree->path);
    codec_u32(codec, &tree->files);
    codec_u32(codec, &tree->symlinks);
    codec_u32(codec, &tree->root_symlinks);
    code_list(snapshot, &tree->empty_files, IDS);
    codec_index(codec, &tree->repo_mapping, snapshot->run->files.count);
    codec_bool(codec, &tree->legacy_external);
}

static bool tree_precedes(const RunfilesTree *tree, size_t set) {
    return tree->files < set && tree->symlinks < set && tree->root_symlinks < set;
}

static void code_set(Snapshot *snapshot, FileSet *set) {
    const Run *run = snapshot->run;
    size_t index = set - run->sets.items;
    code_list(snapshot, &set->files, run->files.count);
    code_list(snapshot, &set->sets, index);
    code_list(snapshot, &set->trees, run->trees.count);
    code_list(snapshot, &set->places, IDS);
    bool *failed = &snapshot->codec.failed;
    *failed |= set->places.count && set->places.count != set->files.count;
    vec_each (tree, &set->trees)
        *failed = *failed || !tree_precedes(&run->trees.items[*tree], index);
}

void snapshot_code_version(Snapshot *snapshot) {
    Codec *codec = &snapshot->codec;
    uint32_t version = FORMAT.version;
    codec_index(codec, &version, FORMAT.version + 1);
    codec->version = version;
}

void snapshot_code_facts(Snapshot *snapshot) {
    Codec *codec = &snapshot->codec;
    Run *run = snapshot->run;
    codec_string(codec, &run->name);
    codec_string(codec, &run->format);
    codec_string(codec, &run->partial);
    codec->failed |= !run->name || !run->format;
    codec_u32(codec, &run->lacks);
    codec_u32(codec, (uint32_t *)&run->oldest_bazel);
    codec_u32(codec, (uint32_t *)&run->newest_bazel);
    codec_id(codec, &run->runfiles_workspace);
    codec_bool(codec, &run->sibling_layout);
    codec_build(codec, &run->build);
}

void snapshot_code_file(Snapshot *snapshot, File *file) {
    Codec *codec = &snapshot->codec;
    codec_id(codec, &file->path);
    codec_id(codec, &file->digest);
    uint64_t size = file->size;
    bool is_symlink = file->is_symlink;
    codec_u64(codec, &size);
    codec_bool(codec, &is_symlink);
    if (codec_reads(codec))
        *file = (File){file->path, file->digest, size & INT64_MAX, is_symlink};
}

void snapshot_code_tables(Snapshot *snapshot, TableSizes known) {
    Codec *codec = &snapshot->codec;
    Run *run = snapshot->run;
    codec_each (codec, file, &run->files, known.files)
        snapshot_code_file(snapshot, file);
    codec_each (codec, tree, &run->trees, known.trees)
        code_tree(snapshot, tree);
    codec_each (codec, set, &run->sets, known.sets)
        code_set(snapshot, set);
    vec_each (tree, &run->trees)
        codec->failed |= !tree_precedes(tree, run->sets.count);
}

void snapshot_code_symlinks(Snapshot *snapshot) {
    Codec *codec = &snapshot->codec;
    codec_each (codec, symlink, &snapshot->run->symlinks, 0) {
        codec_id(codec, &symlink->path);
        codec_id(codec, &symlink->target);
    }
}

static void code_run(Snapshot *snapshot, Run *run) {
    snapshot->run = run;
    snapshot_code_facts(snapshot);
    snapshot_code_tables(snapshot, (TableSizes){.files = 1, .sets = 1});
    snapshot_code_symlinks(snapshot);
    codec_each (&snapshot->codec, spawn, &run->spawns, 0)
        snapshot_code_spawn(snapshot, spawn);
}

void snapshot_close(Snapshot *snapshot) {
    vec_close(&snapshot->list);
    vec_close(&snapshot->pairs);
}

bool snapshot_save(const char *path, Run *runs, size_t count, Pool *pool, uint64_t *size,
                   Error *error) {
    Snapshot snapshot = {0};
    codec_start_writing(&snapshot.codec, FORMAT, pool);
    codec_count(&snapshot.codec, count);
    for (size_t i = 0; i < count; i++)
        code_run(&snapshot, &runs[i]);
    snapshot_close(&snapshot);
    return codec_save(&snapshot.codec, path, size, error);
}

bool snapshot_load(const char *path, Pool *pool, Runs *runs, Error *error) {
    Snapshot snapshot = {0};
    if (!codec_start_reading(&snapshot.codec, FORMAT, path, pool, error))
        return false;
    snapshot.codec.failed |= snapshot.codec.version < OLDEST_FORMAT;
    size_t first = runs->count;
    for (size_t left = codec_count(&snapshot.codec, 0); left && !snapshot.codec.failed; left--)
        code_run(&snapshot, runs_add(runs, pool, ""));
    snapshot_close(&snapshot);
    if (codec_finish_reading(&snapshot.codec, path, error))
        return true;
    while (runs->count > first)
        run_close(&vec_pop(runs));
    return false;
}
