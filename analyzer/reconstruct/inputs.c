// What the actions that ran are known to read: the headers that the action cache lists, the source
// that an object file is named after, a link's own objects, and what a BUILD file quotes.
#include "baselines.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/build_file.h"
#include "bzwhy/bazel/repository_name.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"

// After a change of thousands of headers, each compile is put down to this many.
enum { MOST_READS = 32, MOST_SEARCHED = 500 };

typedef struct {
    Comparing *comparing;
    Indexes edit_by_path, spawn_by_path;   // + 1, by the action cache's Ids
    List *changed_by_set;                  // the paths in it that were edited or written
    Map edit_by_repository, spawn_by_name; // + 1, by the hash of what a BUILD file would quote
    bool any_extension;                    // was edited
    Indexes found;
} Reader;

static void index_changes(Reader *reader) {
    const Comparing *comparing = reader->comparing;
    const Reconstruction *all = comparing->all;
    for (uint32_t i = 0; i < comparing->edits.count; i++) {
        Str path = str(comparing->edits.items[i].path);
        *indexes_at(&reader->edit_by_path, pool_find(&all->pool, path)) = i + 1;
        if (comparing->edits.items[i].fetched)
            *map_slot(&reader->edit_by_repository,
                      hash_str(repository_short_name(path_repository(path)))) = i + 1;
        reader->any_extension |= build_file_kind(path) == BUILD_FILE_EXTENSION;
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

uint32_t inputs_find_edit(const Comparing *comparing, const char *path) {
    const Edits *edits = &comparing->edits;
    const Edit *edit = path && edits->count
                           ? bsearch(path, edits->items, edits->count, sizeof *edit, compare_paths)
                           : NULL;
    return edit ? (uint32_t)(edit - edits->items) : NONE;
}

uint32_t inputs_find_build_file(const Comparing *comparing, Str package) {
    Text path = {0};
    uint32_t edit = NONE;
    for (size_t i = 0; i < BUILD_FILE_NAMES && edit == NONE; i++) {
        build_file_path(package, i, &path);
        edit = inputs_find_edit(comparing, path.data);
    }
    text_close(&path);
    return edit;
}

static void add_found(Reader *reader, uint32_t edit) {
    if (edit != NONE)
        vec_push(&reader->found, edit);
}

static void find_source(Reader *reader, const Spawn *spawn) {
    const Comparing *comparing = reader->comparing;
    const Edits *edits = &comparing->edits;
    if (spawn->source) {
        add_found(reader, inputs_find_edit(comparing, run_text(comparing->run, spawn->source)));
        return;
    }
    Str output = work_subject(comparing->run, spawn);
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

static void find_globbed(Reader *reader, Str package, const char *pattern) {
    EditRange range = inputs_below(reader->comparing, package);
    for (uint32_t i = range.first; i < range.end && i - range.first < MOST_SEARCHED; i++) {
        const char *path = reader->comparing->edits.items[i].path;
        if (!path_is_build_file(str(path)) && build_file_glob_matches(pattern, path))
            add_found(reader, i);
    }
}

static void find_fetch(Reader *reader, Str repository) {
    add_found(reader, map_get(&reader->edit_by_repository, hash_str(repository)) - 1);
}

static void find_quoted(Reader *reader, Str package, Str name) {
    if (str_skip(&name, "@"))
        find_fetch(reader, name);
    else if (str_contains(name, "*"))
        find_globbed(reader, package, name.data);
    else
        add_found(reader, inputs_find_edit(reader->comparing, name.data));
}

static uint64_t name_key(Str package, Str name) {
    return hash_pair(hash_str(package), hash_str(name));
}

static void read_declared(Reader *reader, uint32_t index, Reads *reads) {
    const Comparing *comparing = reader->comparing;
    const Spawn *spawn = &comparing->run->spawns.items[index];
    bool is_c = spawn_type(comparing->run, spawn)->traits & ACTION_C_FAMILY;
    // Of most of these, the action cache says more.
    bool is_known = is_c && (inputs_lists_headers(comparing, index) ||
                             !spawn_compiles_c(comparing->run, spawn));
    if (is_known && !reader->any_extension)
        return;
    Declared declared = declared_find(&reader->comparing->build_files, comparing->run, spawn);
    reads->extension = inputs_find_edit(comparing, declared.extension);
    reads->quoted = declared.quoted;
    reads->is_stamped = declared.is_stamped;
    uint32_t producer = 0;
    for (size_t i = 0; !is_known && i < declared.quoted.count; i++) {
        Str name = str(declared.quoted.items[i]);
        // Each of a C target's compiles reads only some of its files, and none of its libraries.
        if (!is_c)
            find_quoted(reader, declared.package, name);
        else if (!c_file_is_code(name))
            continue;
        uint32_t writer =
            map_get(&reader->spawn_by_name, name_key(path_directory(name), path_base(name)));
        producer = writer > producer ? writer : producer;
    }
    reads->quoted_producer = producer - 1;
}

// Its target and its output are both names that a later spawn may quote.
static void note_names(Reader *reader, const Spawn *spawn, uint32_t index) {
    const Run *run = reader->comparing->run;
    if (spawn_compiles_c(run, spawn))
        return;
    Str package = work_package(run, spawn), output = work_subject(run, spawn);
    Str names[] = {label_parse(run_str(run, spawn->label)).name, path_base(output),
                   file_stem(output), file_library_name(output)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].size)
            *map_slot(&reader->spawn_by_name, name_key(package, names[i])) = index + 1;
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
    const Spawn *spawn = &comparing->run->spawns.items[index];
    find_source(reader, spawn);
    vec_each (edit, &reader->found)
        comparing->is_compiled[*edit] = !c_file_is_header(str(comparing->edits.items[*edit].path));
    Reads *reads = &comparing->reads[index];
    *reads = (Reads){.producer = producer - 1, .quoted_producer = NONE, .extension = NONE};
    Str repository = path_repository(work_subject(comparing->run, spawn));
    if (repository.size)
        find_fetch(reader, repository_short_name(repository));
    read_declared(reader, index, reads);
    note_names(reader, spawn, index);
    indexes_sort_unique(&reader->found);
    reads->edits = list_copy(&comparing->arena, reader->found.items, reader->found.count);
}

void inputs_find(Comparing *comparing) {
    Reader reader = {.comparing = comparing};
    Arena *arena = &comparing->arena;
    size_t count = comparing->works.count;
    comparing->is_compiled =
        memset(arena_alloc(arena, comparing->edits.count), 0, comparing->edits.count);
    comparing->reads = arena_alloc(arena, count * sizeof *comparing->reads);
    index_changes(&reader);
    summarise_sets(&reader);
    for (uint32_t i = 0; i < count; i++)
        read_spawn(&reader, i);
    vec_close(&reader.edit_by_path);
    vec_close(&reader.spawn_by_path);
    map_close(&reader.edit_by_repository);
    map_close(&reader.spawn_by_name);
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
