// What the actions that ran are known to read: the headers that the action cache lists, the source
// that an object file is named after, and a link's own objects.
#include "baselines.h"

#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"

// After a change of thousands of headers, each compile is put down to this many.
enum { MOST_READS = 32, MOST_SEARCHED = 500 };

typedef struct {
    Comparing *comparing;
    Indexes edit_by_path, spawn_by_path; // + 1, by the action cache's Ids
    List *changed_by_set;                // the paths in it that were edited or written
    Indexes found;
} Reader;

static void index_changes(Reader *reader) {
    const Comparing *comparing = reader->comparing;
    const Reconstruction *all = comparing->all;
    for (uint32_t i = 0; i < comparing->edits.count; i++) {
        Str path = str(comparing->edits.items[i].path);
        *indexes_at(&reader->edit_by_path, pool_find(&all->pool, path)) = i + 1;
    }
    *indexes_at(&reader->edit_by_path, 0) = 0;
    vec_each (work, &comparing->works)
        if (work->output != NONE)
            *indexes_at(&reader->spawn_by_path,
                        all->cache.spawns.items[work->output].outputs.items[0]) =
                (uint32_t)(work - comparing->works.items) + 1;
}

// Members come before their set.
static void summarise_sets(Reader *reader) {
    const Run *cache = &reader->comparing->all->cache;
    Arena *arena = &reader->comparing->arena;
    Indexes *found = &reader->found;
    reader->changed_by_set = arena_alloc(arena, cache->sets.count * sizeof(List));
    for (size_t i = 0; i < cache->sets.count; i++) {
        found->count = 0;
        vec_each (file, &cache->sets.items[i].files) {
            Id path = cache->files.items[*file].path;
            if (found->count < MOST_READS && (*indexes_at(&reader->edit_by_path, path) ||
                                              *indexes_at(&reader->spawn_by_path, path)))
                vec_push(found, path);
        }
        vec_each (member, &cache->sets.items[i].sets)
            vec_each (path, &reader->changed_by_set[*member])
                if (found->count < MOST_READS)
                    vec_push(found, *path);
        reader->changed_by_set[i] = list_copy(arena, found->items, found->count);
    }
}

static int compare_paths(const void *path, const void *edit) {
    return strcmp(path, ((const Edit *)edit)->path);
}

static void find_source(Reader *reader, const Spawn *spawn, const Work *work) {
    const Comparing *comparing = reader->comparing;
    const Edits *edits = &comparing->edits;
    if (work->source && edits->count) {
        const Edit *edit = bsearch(run_text(comparing->run, work->source), edits->items,
                                   edits->count, sizeof *edit, compare_paths);
        if (edit)
            vec_push(&reader->found, (uint32_t)(edit - edits->items));
        return;
    }
    Str output = run_str(comparing->run, spawn->outputs.items[0]);
    output = path_is_output(output) ? output : message_subject(output);
    if (!edits->count || !file_is_object(output))
        return;
    EditRange range = inputs_below(comparing, output_package(output));
    for (uint32_t i = range.first; i < range.end && i - range.first < MOST_SEARCHED; i++) {
        Str path = str(edits->items[i].path);
        if (str_equal(file_stem(path), file_stem(output)) && c_file_is_code(path) &&
            !c_file_is_header(path))
            vec_push(&reader->found, i);
    }
}

static void read_spawn(Reader *reader, uint32_t index) {
    Comparing *comparing = reader->comparing;
    const Work *work = &comparing->works.items[index];
    uint32_t set =
        work->output == NONE ? 0 : comparing->all->cache.spawns.items[work->output].inputs;
    uint32_t producer = 0;
    reader->found.count = 0;
    vec_each (path, &reader->changed_by_set[set]) {
        uint32_t edit = *indexes_at(&reader->edit_by_path, *path);
        uint32_t writer = *indexes_at(&reader->spawn_by_path, *path);
        if (edit)
            vec_push(&reader->found, edit - 1);
        else if (writer > producer && writer <= index)
            producer = writer;
    }
    find_source(reader, &comparing->run->spawns.items[index], work);
    indexes_sort_unique(&reader->found);
    vec_each (edit, &reader->found)
        comparing->is_compiled[*edit] = !c_file_is_header(str(comparing->edits.items[*edit].path));
    comparing->reads[index] =
        list_copy(&comparing->arena, reader->found.items, reader->found.count);
    comparing->producers[index] = producer - 1;
}

void inputs_find(Comparing *comparing) {
    Reader reader = {.comparing = comparing};
    Arena *arena = &comparing->arena;
    size_t count = comparing->works.count;
    comparing->is_compiled =
        memset(arena_alloc(arena, comparing->edits.count), 0, comparing->edits.count);
    comparing->reads = arena_alloc(arena, count * sizeof *comparing->reads);
    comparing->producers = arena_alloc(arena, count * sizeof *comparing->producers);
    index_changes(&reader);
    summarise_sets(&reader);
    for (uint32_t i = 0; i < count; i++)
        read_spawn(&reader, i);
    vec_close(&reader.edit_by_path);
    vec_close(&reader.spawn_by_path);
    vec_close(&reader.found);
}

bool inputs_lists_headers(const Comparing *comparing, uint32_t spawn) {
    uint32_t output = comparing->works.items[spawn].output;
    return output != NONE && comparing->all->cache.spawns.items[output].inputs &&
           spawn_compiles_c(comparing->run, &comparing->run->spawns.items[spawn]);
}

// The first edit whose path does not sort before `folder` and then `next`.
static uint32_t find_bound(const Edits *edits, Str folder, char next) {
    size_t low = 0, high = edits->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const char *path = edits->items[middle].path;
        int order = strncmp(path, folder.data, folder.size);
        if (order < 0 || (order == 0 && (unsigned char)path[folder.size] < next))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

EditRange inputs_below(const Comparing *comparing, Str folder) {
    const Edits *edits = &comparing->edits;
    if (!folder.size)
        return (EditRange){0, (uint32_t)edits->count};
    return (EditRange){find_bound(edits, folder, '/'), find_bound(edits, folder, '/' + 1)};
}

bool inputs_is_suspect(const Comparing *comparing, uint32_t edit, const Earlier *earlier,
                       bool only_build_files) {
    const Edit *each = &comparing->edits.items[edit];
    return each->build > earlier->index && !each->restored && !comparing->is_compiled[edit] &&
           (!only_build_files || path_is_build_file(str(each->path)));
}
