// CacheUse as JSON: how a server sends it.
#include "bzwhy/base/json_text.h"
#include "bzwhy/team/fleet.h"

#define COUNT_LIMIT (INT64_C(1) << 53)

json_t *cache_use_json(const CacheUse *use) {
    json_t *tokens = json_array(), *conflicts = json_array();
    vec_each (row, &use->tokens)
        json_array_append_new(tokens,
                              json_pack("{so so sI sI}", "name", json_text_string(str(row->name)),
                                        "prefix", json_text_string(str(row->prefix)), "hits",
                                        (json_int_t)row->hits, "misses", (json_int_t)row->misses));
    vec_each (conflict, &use->conflicts)
        json_array_append_new(
            conflicts, json_pack("{so so sI sI}", "output", json_text_string(str(conflict->path)),
                                 "prefix", json_text_string(str(conflict->prefix)), "times",
                                 (json_int_t)conflict->times, "last", (json_int_t)conflict->last));
    return json_pack("{so so sI sI sI}", "tokens", tokens, "conflicts", conflicts, "evicted_misses",
                     (json_int_t)use->evicted_misses, "max_size", (json_int_t)use->max_size,
                     "needed_size", (json_int_t)use->needed_size);
}

CacheUse cache_use_read(const json_t *object, Arena *arena) {
    CacheUse use = {.known = json_is_object(object),
                    .evicted_misses = json_text_get_count(object, "evicted_misses", COUNT_LIMIT),
                    .max_size = json_text_get_count(object, "max_size", COUNT_LIMIT),
                    .needed_size = json_text_get_count(object, "needed_size", COUNT_LIMIT)};
    const json_t *tokens = json_object_get(object, "tokens");
    const json_t *conflicts = json_object_get(object, "conflicts");
    for (size_t i = 0; i < json_array_size(tokens); i++) {
        const json_t *row = json_array_get(tokens, i);
        arena_push(arena, &use.tokens,
                   (HitRate){json_text_get(row, "name", arena), json_text_get(row, "prefix", arena),
                             json_text_get_count(row, "hits", COUNT_LIMIT),
                             json_text_get_count(row, "misses", COUNT_LIMIT)});
    }
    for (size_t i = 0; i < json_array_size(conflicts); i++) {
        const json_t *row = json_array_get(conflicts, i);
        arena_push(arena, &use.conflicts,
                   (Conflict){json_text_get(row, "prefix", arena),
                              json_text_get(row, "output", arena),
                              json_text_get_count(row, "times", COUNT_LIMIT),
                              json_text_get_count(row, "last", COUNT_LIMIT)});
    }
    return use;
}
