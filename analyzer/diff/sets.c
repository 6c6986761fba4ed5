// Compares input sets. Each set gets two hashes: of its shape (the paths and how they nest, without
// configuration directories) and of its content. Sets of one shape are compared member by member,
// descending only where content differs and remembering each pair. Others are flattened.
#include "bzwhy/hash.h"
#include "bzwhy/inputs.h"
#include "bzwhy/memory.h"
#include "tables.h"

typedef struct {
    uint64_t shape, content;
} Fingerprint;

typedef struct {
    const Run *run;
    Fingerprint *sets; // NULL until it is needed
    Inputs inputs;
} Side;

typedef struct {
    uint32_t before, after;
} SetPair;

typedef struct {
    Diff *diff;
    Side *sides, *before, *after;
    uint32_t consumer;
    Map delta_by_pair;  // + 1
    Map change_by_hash; // + 1
    VEC(SetPair) pending;
    Indexes changes, deltas;
    Indexes first_by_place, next_at_place, matched; // chains through the flattened baseline
} Sets;

static void mix(Fingerprint *into, Fingerprint part) {
    into->shape = hash_pair(into->shape, part.shape);
    into->content = hash_pair(into->content, part.content);
}

static Fingerprint of_path(Diff *diff, Id path, Id digest) {
    // Where nothing moved, the paths themselves give the shape, and their text is never read.
    return (Fingerprint){diff->tables->any_moved ? neutral_of(diff, path) : path,
                         map_pair(path, digest)};
}

static Fingerprint of_tree(Diff *diff, const Side *side, const RunfilesTree *tree) {
    Fingerprint print = {tree->legacy_external, tree->legacy_external};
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
    *side = (Side){run, memory_alloc(run->sets.count, sizeof *side->sets), {.run = run}};
    for (size_t i = 0; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        Fingerprint print = {map_pair(set->files.count, set->sets.count), set->trees.count};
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

// `before` or `after` is NULL for an input that came or went.
static void add_change(Sets *sets, const File *before, const File *after, Id place) {
    InputChange change = {
        .path = after ? after->path : before->path,
        .before_path = before ? before->path : after->path,
        .before = before ? before->digest : ABSENT,
        .after = after ? after->digest : ABSENT,
        .place = place,
        .baseline_run = sets->before->run,
        .consumer = sets->consumer,
    };
    uint64_t hash = hash_pair(
        hash_pair(map_pair(change.path, change.before_path), map_pair(change.before, change.after)),
        map_pair(place, (uint32_t)(sets->before - sets->sides)));
    uint32_t *slot = map_slot(&sets->change_by_hash, hash);
    if (!*slot) {
        vec_push(&sets->diff->changes, change);
        *slot = (uint32_t)sets->diff->changes.count;
    }
    vec_push(&sets->changes, *slot - 1);
}

// A delta that adds nothing to the one below it is that one, which keeps the graph small.
static uint32_t take_delta(Sets *sets) {
    Diff *diff = sets->diff;
    indexes_sort_unique(&sets->deltas);
    uint32_t delta = sets->deltas.count ? sets->deltas.items[0] : 0;
    if (sets->changes.count || sets->deltas.count > 1) {
        delta = (uint32_t)diff->deltas.count;
        vec_push(&diff->deltas,
                 (Delta){diff_list(diff, &sets->changes), diff_list(diff, &sets->deltas)});
    }
    sets->changes.count = sets->deltas.count = 0;
    return delta;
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
        add_change(sets, old, new, 0);
}

// Collects the deltas of the members of a pair of one shape, or queues those that are not known.
static void collect_member(Sets *sets, uint32_t before, uint32_t after) {
    uint32_t delta = known_delta(sets, (SetPair){before, after});
    if (delta == ABSENT)
        vec_push(&sets->pending, (SetPair){before, after});
    else if (delta)
        vec_push(&sets->deltas, delta);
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
        sets->changes.count = sets->deltas.count = 0;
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
            *map_slot(&sets->delta_by_pair, key_of(sets, pair)) = take_delta(sets) + 1;
    }
}

static uint32_t *first_at(Sets *sets, Input input) {
    return indexes_at(&sets->first_by_place, neutral_of(sets->diff, input.place));
}

// The baseline's input at the same place, or failing that in another configuration; or NULL.
static const Input *find_match(Sets *sets, Input input) {
    const Input *candidates = sets->before->inputs.list.items;
    uint32_t exact = 0, moved = 0;
    for (uint32_t at = *first_at(sets, input); at; at = sets->next_at_place.items[at]) {
        const Input *candidate = &candidates[at - 1];
        if (candidate->tree == input.tree && candidate->place == input.place)
            sets->matched.items[exact = at] = true;
        else if (neutral_of(sets->diff, candidate->tree) == neutral_of(sets->diff, input.tree))
            moved = at;
    }
    uint32_t found = exact ? exact : moved;
    if (!found)
        return NULL;
    sets->matched.items[found] = true;
    return &candidates[found - 1];
}

// Up to Bazel 6 a runfile is logged under its own path, and an empty file not at all.
static bool is_comparable(const Sets *sets, const Side *side, Input input) {
    const Side *other = side == sets->after ? sets->before : sets->after;
    bool old_style = side->run->newest_bazel && side->run->newest_bazel < 700;
    bool other_old_style = other->run->newest_bazel && other->run->newest_bazel < 700;
    if (old_style == other_old_style)
        return true;
    const File *file = &side->run->files.items[input.file];
    uint32_t roles = *diff_roles(sets->diff, file->path);
    return file->digest && !input.tree && !((roles & PATH_IN_EARLIER) && (roles & PATH_IN_AFTER));
}

static void compare_flattened(Sets *sets, SetPair pair) {
    Inputs *before = &sets->before->inputs, *after = &sets->after->inputs;
    const File *old_files = before->run->files.items;
    inputs_expand(before, pair.before);
    inputs_expand(after, pair.after);
    for (uint32_t at = 1; at <= before->list.count; at++) {
        uint32_t *first = first_at(sets, before->list.items[at - 1]);
        *indexes_at(&sets->next_at_place, at) = *first;
        *indexes_at(&sets->matched, at) = false;
        *first = at;
    }
    vec_each (input, &after->list) {
        const Input *match = find_match(sets, *input);
        const File *file = &after->run->files.items[input->file];
        bool same = match && old_files[match->file].digest == file->digest &&
                    (input->tree || match->place == input->place);
        if (!same && (match || is_comparable(sets, sets->after, *input)))
            add_change(sets, match ? &old_files[match->file] : NULL, file,
                       input->tree ? input->place : 0);
    }
    for (uint32_t at = 1; at <= before->list.count; at++) {
        Input input = before->list.items[at - 1];
        *first_at(sets, input) = 0;
        if (!sets->matched.items[at] && is_comparable(sets, sets->before, input))
            add_change(sets, &old_files[input.file], NULL, input.tree ? input.place : 0);
    }
    *map_slot(&sets->delta_by_pair, key_of(sets, pair)) = take_delta(sets) + 1;
}

static uint32_t compare_spawn(Sets *sets, const Spawn *spawn, const Comparison *comparison) {
    SetPair pair = {comparison->baseline->inputs, spawn->inputs};
    sets->before = side_of(sets, comparison->baseline_run);
    sets->after = side_of(sets, sets->diff->after);
    if (sets->before->sets[pair.before].shape == sets->after->sets[pair.after].shape)
        compare_graphs(sets, pair);
    else if (known_delta(sets, pair) == ABSENT)
        compare_flattened(sets, pair);
    return known_delta(sets, pair);
}

void compare_inputs(Diff *diff) {
    Sets sets = {.diff = diff, .sides = memory_alloc(diff->run_count, sizeof *sets.sides)};
    for (; sets.consumer < diff->after->spawns.count; sets.consumer++)
        if (diff_needs_detail(diff, sets.consumer)) {
            Comparison *comparison = &diff->comparisons[sets.consumer];
            comparison->delta =
                compare_spawn(&sets, &diff->after->spawns.items[sets.consumer], comparison);
        }
    for (Side *side = sets.sides; side < sets.sides + diff->run_count; side++) {
        free(side->sets);
        inputs_close(&side->inputs);
    }
    free(sets.sides);
    map_close(&sets.delta_by_pair);
    map_close(&sets.change_by_hash);
    vec_close(&sets.pending);
    vec_close(&sets.changes);
    vec_close(&sets.deltas);
    vec_close(&sets.first_by_place);
    vec_close(&sets.next_at_place);
    vec_close(&sets.matched);
}
