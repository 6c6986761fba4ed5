#include "bzwhy/model/run.h"

void run_init(Run *run, Pool *pool, const char *name) {
    *run = (Run){.pool = pool, .format = "log"};
    run->name = arena_strdup(&run->arena, name);
    run_add_file(run, (File){0});
    run_add_set(run, (FileSet){0});
}

void run_close(Run *run) {
    build_close(&run->build);
    vec_close(&run->spawns);
    vec_close(&run->files);
    vec_close(&run->sets);
    vec_close(&run->trees);
    vec_close(&run->symlinks);
    arena_close(&run->arena);
}

static void *copy(Arena *arena, const void *items, size_t size) {
    return size ? memcpy(arena_alloc(arena, size), items, size) : NULL;
}

List list_copy(Arena *arena, const uint32_t *items, size_t count) {
    return (List){copy(arena, items, count * sizeof *items), (uint32_t)count};
}

List run_list(Run *run, const uint32_t *items, size_t count) {
    return list_copy(&run->arena, items, count);
}

Pairs run_pairs(Run *run, const Pair *items, size_t count) {
    return (Pairs){copy(&run->arena, items, count * sizeof *items), (uint32_t)count};
}

uint32_t run_add_file(Run *run, File file) {
    vec_push(&run->files, file);
    return (uint32_t)run->files.count - 1;
}

uint32_t run_add_set(Run *run, FileSet set) {
    vec_push(&run->sets, set);
    return (uint32_t)run->sets.count - 1;
}

static void renumber_list(List list, const Id *ids) {
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = ids[list.items[i]];
}

static void renumber_pairs(Pairs pairs, const Id *ids) {
    vec_each (pair, &pairs)
        *pair = (Pair){ids[pair->name], ids[pair->value]};
}

static void renumber_spawn(Spawn *spawn, const Id *ids) {
    Id *fields[] = {&spawn->label,      &spawn->mnemonic,      &spawn->key,
                    &spawn->runner,     &spawn->status,        &spawn->command_digest,
                    &spawn->env_digest, &spawn->inputs_digest, &spawn->merged_digest,
                    &spawn->source};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = ids[*fields[i]];
    renumber_list(spawn->args, ids);
    renumber_list(spawn->outputs, ids);
    renumber_pairs(spawn->env, ids);
    renumber_pairs(spawn->platform, ids);
    renumber_pairs(spawn->system_files, ids);
}

void run_move_to_pool(Run *run, Pool *pool, const Id *ids) {
    vec_each (spawn, &run->spawns)
        renumber_spawn(spawn, ids);
    vec_each (file, &run->files) {
        file->path = ids[file->path];
        file->digest = ids[file->digest];
    }
    vec_each (set, &run->sets)
        renumber_list(set->places, ids);
    vec_each (tree, &run->trees) {
        tree->path = ids[tree->path];
        renumber_list(tree->empty_files, ids);
    }
    vec_each (symlink, &run->symlinks)
        *symlink = (Symlink){ids[symlink->path], ids[symlink->target]};
    run->runfiles_workspace = ids[run->runfiles_workspace];
    run->pool = pool;
}

Cost run_cost(const Run *run) {
    Cost cost = {0};
    vec_each (spawn, &run->spawns)
        if (!spawn->cache_hit)
            cost_add(&cost, spawn);
    return cost;
}

Id run_lookup(const Run *run, Pairs pairs, const char *name) {
    vec_each (pair, &pairs)
        if (str_is(run_str(run, pair->name), name))
            return pair->value;
    return 0;
}

Run *runs_add(Runs *runs, Pool *pool, const char *name) {
    vec_push(runs, (Run){0});
    run_init(vec_last(runs), pool, name);
    return vec_last(runs);
}

void runs_close(Runs *runs) {
    vec_each (run, runs)
        run_close(run);
    vec_close(runs);
}
