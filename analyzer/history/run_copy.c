#include "bzwhy/history/run_copy.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/model/build_fields.h"

// For each index of the source, its index in the copy. Sets first hold just a mark.
typedef struct {
    RunCopy *copy;
    const Run *from;
    uint32_t *files, *sets;
    Indexes file_list, set_list, tree_list;
} Pass;

static void mark_sets(Pass *pass, const bool *wanted) {
    const Run *from = pass->from;
    for (size_t i = 0; i < from->spawns.count; i++)
        if (!wanted || wanted[i])
            pass->sets[from->spawns.items[i].inputs] = 1;
    for (size_t i = from->sets.count; i-- > 1;) {
        if (!pass->sets[i])
            continue;
        vec_each (member, &from->sets.items[i].sets)
            pass->sets[*member] = 1;
        vec_each (index, &from->sets.items[i].trees) {
            const RunfilesTree *tree = &from->trees.items[*index];
            pass->sets[tree->files] = pass->sets[tree->symlinks] = 1;
            pass->sets[tree->root_symlinks] = 1;
        }
    }
    pass->sets[0] = 0;
}

static uint64_t hash_list(uint64_t seed, const uint32_t *items, size_t count) {
    return hash_pair(seed, count ? hash_bytes(items, count * sizeof *items) : 0);
}

static uint64_t hash_file(const File *file) {
    return hash_pair(map_pair(file->path, file->digest), file->size * 2 + file->is_symlink);
}

static uint64_t hash_tree(const RunfilesTree *tree) {
    uint32_t fields[] = {tree->path,          tree->files,        tree->symlinks,
                         tree->root_symlinks, tree->repo_mapping, tree->legacy_external};
    return hash_list(hash_list(0, fields, COUNT_OF(fields)), tree->empty_files.items,
                     tree->empty_files.count);
}

static uint64_t hash_set(const FileSet *set) {
    uint64_t hash = hash_list(0, set->files.items, set->files.count);
    hash = hash_list(hash, set->sets.items, set->sets.count);
    hash = hash_list(hash, set->trees.items, set->trees.count);
    return hash_list(hash, set->places.items, set->places.count);
}

static uint32_t copy_file(Pass *pass, uint32_t index) {
    if (index == 0 || pass->files[index])
        return pass->files[index];
    const File *file = &pass->from->files.items[index];
    uint32_t *slot = map_slot(&pass->copy->files, hash_file(file));
    if (!*slot)
        *slot = run_add_file(pass->copy->to, *file) + 1;
    return pass->files[index] = *slot - 1;
}

static void copy_files(Pass *pass, List files) {
    pass->file_list.count = 0;
    vec_each (file, &files)
        vec_push(&pass->file_list, copy_file(pass, *file));
}

static uint32_t copy_tree(Pass *pass, uint32_t index) {
    RunfilesTree tree = pass->from->trees.items[index];
    tree.files = pass->sets[tree.files];
    tree.symlinks = pass->sets[tree.symlinks];
    tree.root_symlinks = pass->sets[tree.root_symlinks];
    tree.repo_mapping = copy_file(pass, tree.repo_mapping);
    uint32_t *slot = map_slot(&pass->copy->trees, hash_tree(&tree));
    if (!*slot) {
        Run *to = pass->copy->to;
        tree.empty_files = run_list(to, tree.empty_files.items, tree.empty_files.count);
        vec_push(&to->trees, tree);
        *slot = (uint32_t)to->trees.count;
    }
    return *slot - 1;
}

static uint32_t copy_set(Pass *pass, const FileSet *set) {
    Indexes *files = &pass->file_list;
    Indexes *sets = &pass->set_list;
    Indexes *trees = &pass->tree_list;
    copy_files(pass, set->files);
    sets->count = trees->count = 0;
    vec_each (member, &set->sets)
        vec_push(sets, pass->sets[*member]);
    vec_each (tree, &set->trees)
        vec_push(trees, copy_tree(pass, *tree));

    FileSet copied = {{files->items, (uint32_t)files->count},
                      {sets->items, (uint32_t)sets->count},
                      {trees->items, (uint32_t)trees->count},
                      set->places};
    uint32_t *slot = map_slot(&pass->copy->sets, hash_set(&copied));
    Run *to = pass->copy->to;
    if (!*slot)
        *slot = 1 + run_add_set(to, (FileSet){run_list(to, files->items, files->count),
                                              run_list(to, sets->items, sets->count),
                                              run_list(to, trees->items, trees->count),
                                              run_list(to, set->places.items, set->places.count)});
    return *slot - 1;
}

static void copy_spawn(Pass *pass, Spawn spawn) {
    Run *to = pass->copy->to;
    spawn.args = run_list(to, spawn.args.items, spawn.args.count);
    spawn.env = run_pairs(to, spawn.env.items, spawn.env.count);
    spawn.platform = run_pairs(to, spawn.platform.items, spawn.platform.count);
    spawn.system_files = (Pairs){0}; // they tell nothing of a later build
    spawn.inputs = pass->sets[spawn.inputs];
    spawn.outputs = run_list(to, spawn.outputs.items, spawn.outputs.count);
    copy_files(pass, spawn.produced);
    spawn.produced = run_list(to, pass->file_list.items, pass->file_list.count);
    vec_push(&to->spawns, spawn);
}

void run_copy_facts(Run *to, const Run *from) {
    to->format = from->format;
    to->lacks = from->lacks;
    to->oldest_bazel = from->oldest_bazel;
    to->newest_bazel = from->newest_bazel;
    to->runfiles_workspace = from->runfiles_workspace;
    to->sibling_layout = from->sibling_layout;
    build_merge(&to->build, &from->build);
}

void run_copy_reuse(RunCopy *copy) {
    const Run *to = copy->to;
    for (uint32_t i = 1; i < to->files.count; i++)
        *map_slot(&copy->files, hash_file(&to->files.items[i])) = i + 1;
    for (uint32_t i = 0; i < to->trees.count; i++)
        *map_slot(&copy->trees, hash_tree(&to->trees.items[i])) = i + 1;
    for (uint32_t i = 1; i < to->sets.count; i++)
        *map_slot(&copy->sets, hash_set(&to->sets.items[i])) = i + 1;
}

void run_copy_spawns(RunCopy *copy, const Run *from, const bool *wanted) {
    Pass pass = {.copy = copy,
                 .from = from,
                 .files = memory_alloc(from->files.count, sizeof *pass.files),
                 .sets = memory_alloc(from->sets.count, sizeof *pass.sets)};
    mark_sets(&pass, wanted);
    for (size_t i = 1; i < from->sets.count; i++)
        if (pass.sets[i])
            pass.sets[i] = copy_set(&pass, &from->sets.items[i]);
    for (size_t i = 0; i < from->spawns.count; i++)
        if (!wanted || wanted[i])
            copy_spawn(&pass, from->spawns.items[i]);
    vec_each (symlink, &from->symlinks) {
        uint32_t *seen = map_slot(&copy->symlinks, symlink->path);
        if (!*seen)
            vec_push(&copy->to->symlinks, *symlink);
        *seen = 1;
    }
    free(pass.files);
    free(pass.sets);
    vec_close(&pass.file_list);
    vec_close(&pass.set_list);
    vec_close(&pass.tree_list);
}

void run_copy_close(RunCopy *copy) {
    map_close(&copy->files);
    map_close(&copy->sets);
    map_close(&copy->trees);
    map_close(&copy->symlinks);
}
