// Which files make two footprints differ.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/system/footprint.h"
#include "headers.h"

enum { NAMED_LIMIT = 4 };

typedef struct {
    Str path;
    System__How how;
} Difference;

typedef struct {
    VEC(Difference) found;
    Map seen;
    Arena *arena;
} Comparison;

void footprint_add_difference(System__Footprint *told, Str path, System__How how, Arena *arena) {
    if (told->difference_count++ >= NAMED_LIMIT)
        return;
    if (!told->differences)
        told->differences = (System__Difference **)arena_alloc(arena, NAMED_LIMIT * sizeof(void *));
    System__Difference difference = SYSTEM__DIFFERENCE__INIT;
    difference.path = (ProtobufCBinaryData){path.size, arena_copy(arena, path.data, path.size)};
    difference.how = how;
    told->differences[told->n_differences++] = arena_copy(arena, &difference, sizeof difference);
}

static uint64_t key_of(Str path) {
    return hash_bytes(path.data, path.size);
}

static void note(Comparison *comparison, Str path, System__How how) {
    if (!(*map_slot(&comparison->seen, key_of(path)))++)
        vec_push(
            &comparison->found,
            (Difference){{arena_copy(comparison->arena, path.data, path.size), path.size}, how});
}

// Notes each file of `listing` that `other` lacks, or has with another content.
static void note_unmatched(Comparison *comparison, Str listing, Str other, System__How if_lacking) {
    Map paths = {0}, files = {0};
    for (SurveyFile file; survey_take_file(&other, &file);) {
        *map_slot(&paths, key_of(file.path)) = true;
        *map_slot(&files, hash_pair(key_of(file.path), file.version)) = true;
    }
    for (SurveyFile file; survey_take_file(&listing, &file);)
        if (!map_get(&files, hash_pair(key_of(file.path), file.version)))
            note(comparison, file.path,
                 map_get(&paths, key_of(file.path)) ? SYSTEM__HOW__CHANGED : if_lacking);
    map_close(&paths);
    map_close(&files);
}

// Where the old listing is unknown, as for another machine's, only the place can be named.
static Str place_of(Str name) {
    Str argument = str_from(name, name.size > 0);
    switch (name.data[0]) {
    case PART_PROGRAMS:
        return str("/usr/bin");
    case PART_LIBRARIES:
    case PART_MODULES:
        return str("/usr/lib");
    case PART_HEADERS:
        return str("/usr/include");
    default:
        return str_cut(&argument, ':');
    }
}

static void compare_part(Comparison *comparison, Parts *parts, const System__Part *old) {
    Id id = parts_name(parts, proto_str(old->name));
    const Part *part = &parts->by_name.items[id];
    Text listing = {0};
    if (parts_load_listing(parts, old->hash, &listing)) {
        note_unmatched(comparison, part->listing, text_str(&listing), SYSTEM__HOW__ADDED);
        note_unmatched(comparison, text_str(&listing), part->listing, SYSTEM__HOW__REMOVED);
    } else {
        note(comparison, place_of(proto_str(old->name)),
             part->hash ? SYSTEM__HOW__CHANGED : SYSTEM__HOW__REMOVED);
    }
    text_close(&listing);
}

static void compare_headers(Comparison *comparison, Parts *parts, const System__Headers *old,
                            const System__Headers *made, Str dependencies) {
    HeaderFiles files;
    header_files_find(&files, parts, old, dependencies);
    bool is_found = false;
    for (size_t i = 0; i < files.read.count && old->marks.len == made->marks.len; i++) {
        Id id = files.read.items[i];
        if (memcmp(old->marks.data + 2 * i, made->marks.data + 2 * i, 2) == 0)
            continue;
        note(comparison, str_from(pool_str(&parts->names, id), 1),
             parts->by_name.items[id].hash ? SYSTEM__HOW__CHANGED : SYSTEM__HOW__REMOVED);
        is_found = true;
    }
    // Then it is a rival, and most likely the newest that the compile did not read.
    Indexes was_read = {0};
    vec_each (id, &files.read)
        indexes_visit(&was_read, *id, 1);
    SurveyFile newest = {.path = str("")};
    vec_each (id, &files.rivals)
        if (!*indexes_at(&was_read, *id) &&
            parts->by_name.items[*id].newest.changed > newest.changed)
            newest = parts->by_name.items[*id].newest;
    if (!is_found)
        note(comparison, newest.path.size ? newest.path : str("/usr/include"),
             newest.path.size ? SYSTEM__HOW__ADDED : SYSTEM__HOW__CHANGED);
    vec_close(&was_read);
    header_files_close(&files);
}

// A package brings many files. Its program has the shortest path, and is the one that users know.
static int compare_differences(const void *a, const void *b) {
    const Str *first = &((const Difference *)a)->path, *second = &((const Difference *)b)->path;
    return first->size != second->size ? COMPARE(first->size, second->size)
                                       : strcmp(first->data, second->data);
}

void footprint_add_differences(System *system, const System__Footprint *old,
                               const System__Footprint *made, Str dependencies,
                               System__Footprint *told, Arena *arena) {
    Parts *parts = system_parts(system);
    Comparison comparison = {.arena = arena};
    for (size_t i = 0; i < old->n_parts; i++)
        if (old->parts[i]->hash != made->parts[i]->hash)
            compare_part(&comparison, parts, old->parts[i]);
    if (old->headers && old->headers->hash != made->headers->hash)
        compare_headers(&comparison, parts, old->headers, made->headers, dependencies);
    vec_sort(&comparison.found, compare_differences);
    vec_each (difference, &comparison.found)
        footprint_add_difference(told, difference->path, difference->how, arena);
    vec_close(&comparison.found);
    map_close(&comparison.seen);
}
