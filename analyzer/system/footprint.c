#include "bzwhy/system/footprint.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/proto.h"
#include "headers.h"

System__Footprint *footprint_read(Str result, Arena *arena) {
    const System__Result *carrier = proto_unpack(&system__result__descriptor, result, arena);
    return carrier ? carrier->footprint : NULL;
}

void footprint_write(const System__Footprint *footprint, Text *result) {
    System__Result carrier = SYSTEM__RESULT__INIT;
    carrier.footprint = (System__Footprint *)footprint;
    text_reserve(result, system__result__get_packed_size(&carrier));
    size_t size = system__result__pack(&carrier, (uint8_t *)result->data + result->size);
    text_truncate(result, result->size + size);
}

bool footprint_applies(System *system, const System__Footprint *footprint) {
    return footprint->headers || footprint->machine == system_parts(system)->machine;
}

static uint64_t take_part(const Parts *parts, Id id, Measurement *made) {
    const Part *part = &parts->by_name.items[id];
    if (part->newest.changed > made->changed) {
        made->changed = part->newest.changed;
        made->newest = part->newest.path;
    }
    return part->hash;
}

static bool measure_parts(Parts *parts, const System__Footprint *outline, Arena *arena,
                          Measurement *made) {
    Indexes ids = {0};
    for (size_t i = 0; i < outline->n_parts; i++)
        vec_push(&ids, parts_name(parts, proto_str(outline->parts[i]->name)));
    bool ok = parts_look_at(parts, &ids);
    System__Footprint *footprint = made->footprint;
    footprint->parts = (System__Part **)arena_alloc(arena, ids.count * sizeof(void *));
    for (size_t i = 0; ok && i < ids.count; i++) {
        System__Part *part = arena_copy(arena, outline->parts[i], sizeof *part);
        part->hash = take_part(parts, ids.items[i], made);
        footprint->parts[footprint->n_parts++] = part;
        parts_save(parts, ids.items[i]);
    }
    vec_close(&ids);
    return ok;
}

static void hash_headers(const Parts *parts, const HeaderFiles *files, Arena *arena,
                         Measurement *made) {
    System__Headers *headers = made->footprint->headers;
    headers->hash = headers->rivals = 0;
    headers->marks = (ProtobufCBinaryData){0, arena_alloc(arena, 2 * files->read.count)};
    vec_each (id, &files->read) {
        uint64_t hash = take_part(parts, *id, made);
        headers->hash = hash_pair(headers->hash, hash);
        headers->marks.data[headers->marks.len++] = (uint8_t)hash;
        headers->marks.data[headers->marks.len++] = (uint8_t)(hash >> 8);
        if (!hash)
            made->missing = str_from(pool_str(&parts->names, *id), 1);
    }
    vec_each (id, &files->rivals)
        headers->rivals += take_part(parts, *id, made);
}

static bool measure_headers(Parts *parts, const System__Headers *outline, Str dependencies,
                            Arena *arena, Measurement *made) {
    HeaderFiles files;
    header_files_find(&files, parts, outline, dependencies);
    made->footprint->headers = arena_copy(arena, outline, sizeof *outline);
    bool ok = parts_look_at(parts, &files.read) && parts_look_at(parts, &files.rivals);
    if (ok)
        hash_headers(parts, &files, arena, made);
    header_files_close(&files);
    return ok;
}

bool footprint_measure(System *system, const System__Footprint *outline, Str dependencies,
                       Arena *arena, Measurement *made) {
    Parts *parts = system_parts(system);
    *made = (Measurement){arena_alloc(arena, sizeof *made->footprint), str(""), 0, str("")};
    system__footprint__init(made->footprint);
    made->footprint->machine = parts->machine;
    return measure_parts(parts, outline, arena, made) &&
           (!outline->headers ||
            measure_headers(parts, outline->headers, dependencies, arena, made));
}

bool footprint_matches(const System__Footprint *old, const System__Footprint *made) {
    for (size_t i = 0; i < old->n_parts; i++)
        if (old->parts[i]->hash != made->parts[i]->hash)
            return false;
    return !old->headers || (old->headers->hash == made->headers->hash &&
                             old->headers->rivals == made->headers->rivals);
}
