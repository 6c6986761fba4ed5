#include "bzwhy/graph/inputs.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"

// Set on a stack entry once its members have been pushed.
#define OPENED 0x80000000U

struct OwnedTree {
    uint32_t tree;
    uint64_t owners;
};

// Lists the sets below `roots` in `order`, each once: members from left to right, then the set.
static void walk(Inputs *inputs, const uint32_t *roots, size_t count) {
    inputs->walk++;
    inputs->order.count = 0;
    while (count > 0)
        vec_push(&inputs->stack, roots[--count]);
    while (inputs->stack.count) {
        uint32_t set = vec_pop(&inputs->stack);
        if (set & OPENED) {
            vec_push(&inputs->order, set & ~OPENED);
        } else if (indexes_visit(&inputs->seen_sets, set, inputs->walk)) {
            List members = inputs->run->sets.items[set].sets;
            vec_push(&inputs->stack, set | OPENED);
            for (uint32_t i = members.count; i-- > 0;)
                vec_push(&inputs->stack, members.items[i]);
        }
    }
}

static Id join(Inputs *inputs, Str directory, const char *separator, Str name) {
    text_truncate(&inputs->path, 0);
    text_add(&inputs->path, directory);
    text_add(&inputs->path, str(separator));
    text_add(&inputs->path, name);
    return pool_intern(inputs->run->pool, text_str(&inputs->path));
}

// Flat logs and early compact logs list runfiles at their whole paths.
static Input locate(Inputs *inputs, uint32_t file) {
    const Run *run = inputs->run;
    Id *tree = indexes_at(&inputs->tree_by_file, file);
    Id *place = indexes_at(&inputs->place_by_file, file);
    if (!*place) {
        Str tree_path, inner;
        *place = run->files.items[file].path;
        if (path_split_runfiles(run_str(run, *place), &tree_path, &inner)) {
            *tree = pool_intern(run->pool, tree_path);
            *place = pool_intern(run->pool, inner);
        }
    }
    return (Input){*tree, *place, file, 0};
}

// Within one tree, a later file replaces an earlier one at the same place.
static void put(Inputs *inputs, Id tree, Id place, uint32_t file) {
    uint32_t *index = indexes_at(&inputs->index_by_place, place);
    if (indexes_visit(&inputs->seen_places, place, inputs->layout)) {
        *index = (uint32_t)inputs->list.count;
        vec_push(&inputs->list, (Input){tree, place, file, 0});
    }
    inputs->list.items[*index].file = file;
}

// `path` is from the main repository, so another one is "../name/".
static Id place_of(Inputs *inputs, Str path) {
    if (str_skip(&path, "../"))
        return pool_intern(inputs->run->pool, path);
    return join(inputs, run_str(inputs->run, inputs->run->runfiles_workspace), "/", path);
}

static Id place_of_artifact(Inputs *inputs, Str path) {
    Str inner = path_short(path);
    Str repository = path;
    if (str_skip(&repository, "bazel-out/") && path_configuration(path).data > repository.data)
        return join(inputs, str_cut(&repository, '/'), "/", inner);
    if (str_skip(&inner, "external/"))
        return pool_intern(inputs->run->pool, inner);
    return place_of(inputs, inner);
}

static bool is_in_workspace(const Run *run, Id place) {
    Str path = run_str(run, place);
    return str_equal(str_cut(&path, '/'), run_str(run, run->runfiles_workspace));
}

static void put_artifact(Inputs *inputs, const RunfilesTree *tree, uint32_t file) {
    const Run *run = inputs->run;
    Id *place = indexes_at(&inputs->runfiles_place_by_file, file);
    if (!*place)
        *place = place_of_artifact(inputs, run_str(run, run->files.items[file].path));
    put(inputs, tree->path, *place, file);
    if (tree->legacy_external && !is_in_workspace(run, *place))
        put(inputs, tree->path,
            join(inputs, run_str(run, run->runfiles_workspace), "/external/", run_str(run, *place)),
            file);
}

static void put_symlinks(Inputs *inputs, const RunfilesTree *tree, uint32_t root, bool from_top) {
    walk(inputs, &root, 1);
    vec_each (index, &inputs->order) {
        const FileSet *set = &inputs->run->sets.items[*index];
        for (uint32_t i = 0; i < set->places.count; i++) {
            Id place = set->places.items[i];
            put(inputs, tree->path,
                from_top ? place : place_of(inputs, run_str(inputs->run, place)),
                set->files.items[i]);
        }
    }
}

// The order is Bazel's, and decides which file wins a place.
static void expand_tree(Inputs *inputs, const RunfilesTree *tree) {
    const Run *run = inputs->run;
    size_t first = inputs->list.count;
    inputs->layout++;
    put_symlinks(inputs, tree, tree->symlinks, false);
    walk(inputs, &tree->files, 1);
    vec_each (set, &inputs->order)
        vec_each (file, &run->sets.items[*set].files)
            put_artifact(inputs, tree, *file);
    vec_each (path, &tree->empty_files)
        put(inputs, tree->path, place_of(inputs, run_str(run, *path)), 0);
    put_symlinks(inputs, tree, tree->root_symlinks, true);
    if (tree->repo_mapping)
        put(inputs, tree->path, pool_intern(run->pool, str("_repo_mapping")), tree->repo_mapping);

    // Bazel keeps the main repository's folder in being with an empty file.
    for (size_t i = first; i < inputs->list.count; i++)
        if (is_in_workspace(run, inputs->list.items[i].place))
            return;
    if (!tree->legacy_external)
        put(inputs, tree->path, place_of(inputs, str(".runfile")), 0);
}

static void own_file(Inputs *inputs, uint32_t file, uint64_t owners) {
    uint32_t *index = indexes_at(&inputs->index_by_file, file);
    if (indexes_visit(&inputs->seen_files, file, inputs->walk)) {
        *index = (uint32_t)inputs->list.count;
        vec_push(&inputs->list, locate(inputs, file));
    }
    inputs->list.items[*index].owners |= owners;
}

static void own_tree(Inputs *inputs, uint32_t tree, uint64_t owners) {
    uint32_t *index = indexes_at(&inputs->index_by_tree, tree);
    if (indexes_visit(&inputs->seen_trees, tree, inputs->walk)) {
        *index = (uint32_t)inputs->trees.count;
        vec_push(&inputs->trees, (struct OwnedTree){tree, 0});
    }
    inputs->trees.items[*index].owners |= owners;
}

// Against the order of the walk, every set comes before its members.
static void hand_down_owners(Inputs *inputs, const uint32_t *roots, size_t count) {
    uint64_t *owners = inputs->owners_by_set;
    for (size_t i = 0; i < count; i++)
        owners[roots[i]] |= UINT64_C(1) << i;
    for (size_t i = inputs->order.count; i-- > 0;) {
        uint32_t set = inputs->order.items[i];
        vec_each (member, &inputs->run->sets.items[set].sets)
            owners[*member] |= owners[set];
    }
}

void inputs_expand(Inputs *inputs, const uint32_t *sets, size_t count) {
    const Run *run = inputs->run;
    if (!inputs->owners_by_set)
        inputs->owners_by_set = memory_alloc(run->sets.count, sizeof *inputs->owners_by_set);
    inputs->list.count = inputs->trees.count = 0;
    walk(inputs, sets, count);
    hand_down_owners(inputs, sets, count);
    vec_each (set, &inputs->order) {
        uint64_t owners = inputs->owners_by_set[*set];
        inputs->owners_by_set[*set] = 0;
        vec_each (file, &run->sets.items[*set].files)
            own_file(inputs, *file, owners);
        vec_each (tree, &run->sets.items[*set].trees)
            own_tree(inputs, *tree, owners);
    }
    vec_each (owned, &inputs->trees) {
        size_t first = inputs->list.count;
        expand_tree(inputs, &run->trees.items[owned->tree]);
        for (size_t i = first; i < inputs->list.count; i++)
            inputs->list.items[i].owners = owned->owners;
    }
}

Str inputs_path(Inputs *inputs, Input input) {
    if (!input.tree)
        return run_str(inputs->run, input.place);
    text_truncate(&inputs->path, 0);
    text_printf(&inputs->path, "%s/%s", run_text(inputs->run, input.tree),
                run_text(inputs->run, input.place));
    return text_str(&inputs->path);
}

void inputs_close(Inputs *inputs) {
    Indexes *tables[] = {&inputs->seen_sets,      &inputs->seen_files,
                         &inputs->seen_trees,     &inputs->seen_places,
                         &inputs->index_by_place, &inputs->tree_by_file,
                         &inputs->place_by_file,  &inputs->runfiles_place_by_file,
                         &inputs->stack,          &inputs->order,
                         &inputs->index_by_file,  &inputs->index_by_tree};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        vec_close(tables[i]);
    free(inputs->owners_by_set);
    vec_close(&inputs->trees);
    vec_close(&inputs->list);
    text_close(&inputs->path);
}
