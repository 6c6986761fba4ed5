// Compares input sets. Each set gets two hashes: of its shape (the paths and how they nest, without
// configuration directories) and of its content. Sets of one shape are compared member by member,
// descending only where content differs and remembering each pair. Others are flattened.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/parallel.h"
#include "flatten.h"
#include "tables.h"

typedef struct {
    uint64_t shape, content;
    bool has_trees;
} Fingerprint;

typedef struct {
    const Run *run;
    Fingerprint *sets; // NULL until it is needed
} Side;

typedef struct {
    uint32_t before, after;
} SetPair;

typedef struct {
    uint32_t spawn;
    bool has_trees;
} Reshaped;

typedef struct Sets {
    Diff *diff;
    Indexes spawns; // whose inputs are worth comparing
    VEC(Reshaped) reshaped;
    Task comparing;
    Side *sides, *before, *after;
    uint32_t consumer;
    Map delta_by_pair; // + 1
    VEC(SetPair) pending;
    DeltaBuilder delta;
} Sets;

static void mix(Fingerprint *into, Fingerprint part) {
    into->shape = hash_pair(into->shape, part.shape);
    into->content = hash_pair(into->content, part.content);
    into->has_trees |= part.has_trees;
}

static Fingerprint of_path(Diff *diff, Id path, Id digest) {
    // Where nothing moved, the paths themselves give the shape, and their text is never read.
    return (Fingerprint){diff->tables->any_moved ? neutral_of(diff, path) : path,
                         map_pair(path, digest), false};
}

static Fingerprint of_tree(Diff *diff, const Side *side, const RunfilesTree *tree) {
    Fingerprint print = {tree->legacy_external, tree->legacy_external, true};
    const File *mapping = &side->run->files.items[tree->repo_mapping];
    mix(&print, of_path(diff, tree->path, 0));
    mix(&print, of_path(diff, mapping->path, mapping->digest));
    mix(&print, side->sets[tree->files]);
    mix(&print, side->sets[tree->symlinks]);
    mix(&print, side->sets[tree->root_symlinks]);
    vec_each (path, &tree->empty_files)
        mix(&print, of_path(diff, *path, 0));
    return print;
}

static Side *side_of(Sets *sets, const Run *run) {
    Diff *diff = sets->diff;
    Side *side = &sets->sides[run - diff->runs];
    if (side->sets)
        return side;
    *side = (Side){run, memory_alloc(run->sets.count, sizeof *side->sets)};
    for (size_t i = 0; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        Fingerprint print = {map_pair(set->files.count, set->sets.count), set->trees.count, false};
        vec_each (file, &set->files)
            mix(&print,
                of_path(diff, run->files.items[*file].path, run->files.items[*file].digest));
        vec_each (place, &set->places)
            mix(&print, of_path(diff, *place, 0));
        vec_each (member, &set->sets)
            mix(&print, side->sets[*member]);
        vec_each (tree, &set->trees)
            mix(&print, of_tree(diff, side, &run->trees.items[*tree]));
        side->sets[i] = print;
    }
    return side;
}

static uint64_t key_of(const Sets *sets, SetPair pair) {
    return hash_pair(sets->before->sets[pair.before].content + (sets->before - sets->sides),
                     sets->after->sets[pair.after].content);
}

// ABSENT if the pair differs and has not been compared yet.
static uint32_t known_delta(const Sets *sets, SetPair pair) {
    if (sets->before->sets[pair.before].content == sets->after->sets[pair.after].content)
        return 0;
    return map_get(&sets->delta_by_pair, key_of(sets, pair)) - 1;
}

static void compare_file(Sets *sets, uint32_t before, uint32_t after) {
    const File *old = &sets->before->run->files.items[before];
    const File *new = &sets->after->run->files.items[after];
    if (old->digest != new->digest || old->path != new->path)
        vec_push(&sets->delta.changes, delta_change(&sets->delta, sets->consumer, old, new, 0));
}

// Collects the deltas of the members of a pair of one shape, or queues those that are not known.
static void collect_member(Sets *sets, uint32_t before, uint32_t after) {
    uint32_t delta = known_delta(sets, (SetPair){before, after});
    if (delta == ABSENT)
        vec_push(&sets->pending, (SetPair){before, after});
    else if (delta)
        vec_push(&sets->delta.deltas, delta);
}

// False if members had to be queued first.
static bool compare_members(Sets *sets, SetPair pair) {
    const Run *old_run = sets->before->run, *new_run = sets->after->run;
    const FileSet *old = &old_run->sets.items[pair.before], *new = &new_run->sets.items[pair.after];
    size_t waiting = sets->pending.count;
    for (uint32_t i = 0; i < old->sets.count && i < new->sets.count; i++)
        collect_member(sets, old->sets.items[i], new->sets.items[i]);
    for (uint32_t i = 0; i < old->trees.count && i < new->trees.count; i++) {
        const RunfilesTree *old_tree = &old_run->trees.items[old->trees.items[i]];
        const RunfilesTree *new_tree = &new_run->trees.items[new->trees.items[i]];
        collect_member(sets, old_tree->files, new_tree->files);
        collect_member(sets, old_tree->symlinks, new_tree->symlinks);
        collect_member(sets, old_tree->root_symlinks, new_tree->root_symlinks);
        compare_file(sets, old_tree->repo_mapping, new_tree->repo_mapping);
    }
    if (sets->pending.count > waiting) {
        sets->delta.changes.count = sets->delta.deltas.count = 0;
        return false;
    }
    for (uint32_t i = 0; i < old->files.count && i < new->files.count; i++)
        compare_file(sets, old->files.items[i], new->files.items[i]);
    return true;
}

static void compare_graphs(Sets *sets, SetPair root) {
    vec_push(&sets->pending, root);
    while (sets->pending.count) {
        SetPair pair = *vec_last(&sets->pending);
        if (known_delta(sets, pair) != ABSENT)
            sets->pending.count--;
        else if (compare_members(sets, pair))
            *map_slot(&sets->delta_by_pair, key_of(sets, pair)) = delta_take(&sets->delta) + 1;
    }
}

static void compare_spawn(Sets *sets, const Spawn *spawn, Comparison *comparison) {
    SetPair pair = {comparison->baseline->inputs, spawn->inputs};
    sets->before = side_of(sets, comparison->baseline_run);
    sets->after = side_of(sets, sets->diff->after);
    Fingerprint before = sets->before->sets[pair.before], after = sets->after->sets[pair.after];
    if (before.shape == after.shape)
        compare_graphs(sets, pair);
    uint32_t delta = known_delta(sets, pair);
    if (delta != ABSENT)
        comparison->delta = delta;
    else
        vec_push(&sets->reshaped, (Reshaped){sets->consumer, before.has_trees || after.has_trees});
}

static void compare_shapes(void *context) {
    Sets *sets = context;
    Diff *diff = sets->diff;
    vec_each (spawn, &sets->spawns) {
        sets->consumer = *spawn;
        compare_spawn(sets, &diff->after->spawns.items[*spawn], &diff->comparisons[*spawn]);
    }
}

Sets *compare_inputs_start(Diff *diff) {
    Sets *sets = memory_alloc(1, sizeof *sets);
    *sets = (Sets){.diff = diff,
                   .sides = memory_alloc(diff->run_count, sizeof *sets->sides),
                   .delta.diff = diff};
    for (uint32_t i = 0; i < diff->after->spawns.count; i++)
        if (diff_needs_detail(diff, i))
            vec_push(&sets->spawns, i);
    // The task must not read the pool, which these fingerprints would.
    for (size_t i = 0; diff->tables->any_moved && i < sets->spawns.count; i++) {
        side_of(sets, diff->comparisons[sets->spawns.items[i]].baseline_run);
        side_of(sets, diff->after);
    }
    task_start(&sets->comparing, compare_shapes, sets);
    return sets;
}

void compare_inputs_finish(Sets *sets) {
    task_finish(&sets->comparing);
    Flattener *flattener = flattener_new(&sets->delta);
    vec_each (each, &sets->reshaped)
        flattener_add(flattener, each->spawn, each->has_trees);
    flattener_finish(flattener);
    for (Side *side = sets->sides; side < sets->sides + sets->diff->run_count; side++)
        free(side->sets);
    free(sets->sides);
    vec_close(&sets->spawns);
    vec_close(&sets->reshaped);
    map_close(&sets->delta_by_pair);
    vec_close(&sets->pending);
    delta_close(&sets->delta);
    free(sets);
}
