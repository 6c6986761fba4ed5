// Which files make two footprints differ.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/system/footprint.h"
#include "headers.h"

// The list of packages under /var says least.
static int vagueness(const FileDifference *file) {
    return str_starts(file->path, "/var/") ? 2 : strcmp(file->how, "removed") == 0;
}

// A package brings many files. Its program has the shortest path, and is the one that users know.
static bool is_more_telling(const FileDifference *a, const FileDifference *b) {
    if (vagueness(a) != vagueness(b))
        return vagueness(a) < vagueness(b);
    return a->path.size != b->path.size ? a->path.size < b->path.size
                                        : memcmp(a->path.data, b->path.data, a->path.size) < 0;
}

static void note(FileDifferences *found, Str path, const char *how) {
    FileDifference file = {path, how}, *items = found->items;
    size_t at = 0;
    while (at < found->count && is_more_telling(&items[at], &file))
        at++;
    if (at < found->count && str_equal(items[at].path, path))
        return;
    if (found->count == NAMED_FILES_LIMIT)
        found->unnamed++;
    else
        found->count++;
    if (at == NAMED_FILES_LIMIT)
        return;
    memmove(items + at + 1, items + at, (found->count - at - 1) * sizeof *items);
    items[at] = file;
}

// Notes each file of `listing` that `other` lacks, or has with another content.
static void note_unmatched(FileDifferences *found, Str listing, Str other, const char *if_lacking) {
    Map paths = {0}, files = {0};
    for (SurveyFile file; survey_take_file(&other, &file);) {
        *map_slot(&paths, hash_str(file.path)) = true;
        *map_slot(&files, hash_pair(hash_str(file.path), file.version)) = true;
    }
    for (SurveyFile file; survey_take_file(&listing, &file);)
        if (!map_get(&files, hash_pair(hash_str(file.path), file.version)))
            note(found, file.path, map_get(&paths, hash_str(file.path)) ? "changed" : if_lacking);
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

static FileDifferences compare_listings(Parts *parts, Id id, uint64_t old_hash) {
    const Part *part = &parts->by_name.items[id];
    FileDifferences found = {0};
    Text listing = {0};
    if (parts_load_listing(parts, old_hash, &listing)) {
        note_unmatched(&found, part->listing, text_str(&listing), "added");
        note_unmatched(&found, text_str(&listing), part->listing, "removed");
    } else {
        note(&found, place_of(pool_str(&parts->names, id)), part->hash ? "changed" : "removed");
    }
    vec_each (file, &found)
        file->path.data = arena_str(&parts->arena, file->path);
    text_close(&listing);
    return found;
}

// Comparing takes milliseconds, and every action of a build asks the same.
static void compare_part(FileDifferences *found, Parts *parts, const System__Part *old) {
    Id id = parts_name(parts, proto_str(old->name));
    uint32_t *known = map_slot(&parts->comparison_by_hash, hash_pair(id, old->hash));
    if (!*known) {
        vec_push(&parts->comparisons, compare_listings(parts, id, old->hash));
        *known = (uint32_t)parts->comparisons.count;
    }
    vec_each (file, &parts->comparisons.items[*known - 1])
        note(found, file->path, file->how);
    found->unnamed += parts->comparisons.items[*known - 1].unnamed;
}

// The newest that the compile did not read.
static Str likeliest_rival(const Parts *parts, const HeaderFiles *files) {
    Indexes was_read = {0};
    vec_each (id, &files->read)
        indexes_visit(&was_read, *id, 1);
    SurveyFile newest = {.path = str("")};
    vec_each (id, &files->rivals) {
        const SurveyFile *file = &parts->by_name.items[*id].newest;
        if (!*indexes_at(&was_read, *id) && file->changed > newest.changed)
            newest = *file;
    }
    vec_close(&was_read);
    return newest.path;
}

static void compare_headers(FileDifferences *found, Parts *parts, const System__Headers *old,
                            const System__Headers *made, Str dependencies) {
    HeaderFiles files;
    header_files_find(&files, parts, old, dependencies);
    bool is_found = false;
    for (size_t i = 0; i < files.read.count && old->marks.len == made->marks.len; i++) {
        Id id = files.read.items[i];
        if (memcmp(old->marks.data + 2 * i, made->marks.data + 2 * i, 2) == 0)
            continue;
        note(found, str_from(pool_str(&parts->names, id), 1),
             parts->by_name.items[id].hash ? "changed" : "removed");
        is_found = true;
    }
    Str rival = old->rivals != made->rivals ? likeliest_rival(parts, &files) : str("");
    if (rival.size)
        note(found, rival, "added");
    else if (!is_found)
        note(found, str("/usr/include"), "changed");
    header_files_close(&files);
}

FileDifferences footprint_differences(System *system, const System__Footprint *old,
                                      const System__Footprint *made, Str dependencies) {
    Parts *parts = system_parts(system);
    FileDifferences found = {0};
    for (size_t i = 0; i < old->n_parts; i++)
        if (old->parts[i]->hash != made->parts[i]->hash)
            compare_part(&found, parts, old->parts[i]);
    if (old->headers && (old->headers->hash != made->headers->hash ||
                         old->headers->rivals != made->headers->rivals))
        compare_headers(&found, parts, old->headers, made->headers, dependencies);
    return found;
}
