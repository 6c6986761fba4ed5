#include "stand_ins.h"

#include <inttypes.h>
#include <stdio.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

typedef struct {
    uint64_t hash;
    bool tainted;
} Contents;

// Bazel logs a spawn after those that it needs, so one pass follows a secret downstream.
typedef struct {
    Run *run;
    // Param files, and the outputs of earlier builds, may hold it too.
    bool suspects_unlogged;
    Indexes is_produced, stand_in_by_digest; // by a path's Id, and a digest's
    Indexes stand_in_by_path;
    Contents *sets;
    size_t sets_done;
} Taint;

static uint64_t hash_id(const Run *run, uint64_t seed, Id id) {
    return hash_pair(seed, hash_str(run_str(run, id)));
}

static Id make_stand_in(Run *run, uint64_t hash, Id path) {
    char hex[17];
    snprintf(hex, sizeof hex, "%016" PRIx64, hash_id(run, hash, path));
    return pool_intern(run->pool, str(hex));
}

// 0 if the file can keep its digest. A symlink action passes a digest on to another path.
static Id find_stand_in(Taint *taint, const File *file) {
    Id own = *indexes_at(&taint->stand_in_by_path, file->path);
    if (own || file->is_symlink || !path_is_output(run_str(taint->run, file->path)) ||
        *indexes_at(&taint->is_produced, file->path))
        return own;
    Id passed_on = file->digest ? *indexes_at(&taint->stand_in_by_digest, file->digest) : 0;
    return passed_on || !taint->suspects_unlogged ? passed_on
                                                  : make_stand_in(taint->run, 0, file->path);
}

static void add_set(Contents *contents, const Taint *taint, uint32_t set) {
    contents->hash += hash_pair(0, taint->sets[set].hash);
    contents->tainted |= taint->sets[set].tainted;
}

static Contents sum_set(Taint *taint, const FileSet *set) {
    const Run *run = taint->run;
    Contents contents = {0};
    vec_each (index, &set->files) {
        const File *file = &run->files.items[*index];
        Id stand_in = find_stand_in(taint, file);
        contents.hash +=
            hash_id(run, hash_id(run, 0, file->path), stand_in ? stand_in : file->digest);
        contents.tainted |= stand_in != 0;
    }
    vec_each (member, &set->sets)
        add_set(&contents, taint, *member);
    vec_each (index, &set->trees) {
        const RunfilesTree *tree = &run->trees.items[*index];
        add_set(&contents, taint, tree->files);
        add_set(&contents, taint, tree->symlinks);
        add_set(&contents, taint, tree->root_symlinks);
    }
    return contents;
}

static void visit_spawn(Taint *taint, Spawn *spawn, bool has_secret) {
    Run *run = taint->run;
    for (; taint->sets_done <= spawn->inputs; taint->sets_done++)
        taint->sets[taint->sets_done] = sum_set(taint, &run->sets.items[taint->sets_done]);
    if (!has_secret && !taint->sets[spawn->inputs].tainted)
        return;
    uint64_t hash = taint->sets[spawn->inputs].hash;
    vec_each (argument, &spawn->args)
        hash = hash_id(run, hash, *argument);
    vec_each (variable, &spawn->env)
        hash = hash_id(run, hash_id(run, hash, variable->name), variable->value);
    spawn->key = spawn->key ? pool_intern(run->pool, str("withheld")) : 0;
    vec_each (index, &spawn->produced) {
        const File *file = &run->files.items[*index];
        Id stand_in = make_stand_in(run, hash, file->path);
        *indexes_at(&taint->stand_in_by_path, file->path) = stand_in;
        *indexes_at(&taint->stand_in_by_digest, file->digest) = stand_in;
    }
}

static bool reaches_builds(const Option *option) {
    const Flag *flag = option_flag(option);
    return secrets_is_masked(str(option->text)) && flag_can_matter(flag) &&
           flag->effect != EFFECT_UNKNOWN && !str_starts(str(option->name), "test_");
}

void stand_ins_apply(Run *run, const Indexes *has_secret) {
    Taint taint = {.run = run};
    vec_each (option, &run->build.options)
        taint.suspects_unlogged |= reaches_builds(option);
    bool any = taint.suspects_unlogged;
    for (size_t i = 0; i < run->spawns.count; i++) {
        any |= has_secret->items[i];
        taint.suspects_unlogged |=
            has_secret->items[i] && !spawn_is_test(run, &run->spawns.items[i]);
    }
    if (!any)
        return;
    taint.sets = memory_alloc(run->sets.count, sizeof *taint.sets);
    vec_each (spawn, &run->spawns)
        vec_each (index, &spawn->produced)
            *indexes_at(&taint.is_produced, run->files.items[*index].path) = true;
    for (size_t i = 0; i < run->spawns.count; i++)
        visit_spawn(&taint, &run->spawns.items[i], has_secret->items[i]);
    vec_each (file, &run->files) {
        Id stand_in = find_stand_in(&taint, file);
        if (stand_in)
            *file = (File){.path = file->path, .digest = stand_in, .size = 1};
    }
    free(taint.sets);
    vec_close(&taint.is_produced);
    vec_close(&taint.stand_in_by_digest);
    vec_close(&taint.stand_in_by_path);
}
