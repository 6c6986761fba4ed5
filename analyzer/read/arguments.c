#include "bzwhy/read/arguments.h"

#include "bzwhy/base/utf8.h"

// Archive and link commands come between the compiles, and must not displace them as the model.
enum { FEWEST_MODEL_ARGUMENTS = 16 };

// Copies the model's arguments from `position` on, while `encoded` has the same from `at` on.
// Returns where in `encoded` that ends.
static uint32_t copy_stretch(ArgumentReader *reader, uint32_t position, Str encoded, uint32_t at) {
    if (position >= reader->model_ids.count)
        return at;
    const uint32_t *model_ends = reader->model_ends.items;
    uint32_t start = position ? model_ends[position - 1] : 0;
    size_t end =
        start + str_common_start(str_from(text_str(&reader->model), start), str_from(encoded, at));
    vec_reserve(&reader->ids, reader->model_ids.count);
    vec_reserve(&reader->ends, reader->model_ids.count);
    size_t count = reader->ids.count;
    for (; position < reader->model_ids.count && model_ends[position] <= end; position++) {
        reader->ids.items[count] = reader->model_ids.items[position];
        reader->ends.items[count++] = model_ends[position] - start + at;
    }
    reader->ids.count = reader->ends.count = count;
    return count ? reader->ends.items[count - 1] : 0;
}

static void adopt_model(ArgumentReader *reader, Str encoded, List ids) {
    Indexes spare = reader->model_ends;
    reader->model_ends = reader->ends;
    reader->ends = spare;
    reader->model_ids = ids;
    text_truncate(&reader->model, 0);
    text_add(&reader->model, encoded);
    for (uint32_t i = 0; i < ids.count; i++)
        *indexes_at(&reader->position_by_id, ids.items[i]) = i + 1;
}

List arguments_take(ArgumentReader *reader, Run *run, Str *encoded) {
    reader->ids.count = reader->ends.count = 0;
    uint32_t at = copy_stretch(reader, 0, *encoded, 0);
    for (Str rest, argument; rest = str_from(*encoded, at), arguments_next(&rest, &argument);) {
        Id id = pool_intern(run->pool, utf8_undouble(argument, &reader->scratch));
        at = (uint32_t)(encoded->size - rest.size);
        vec_push(&reader->ids, id);
        vec_push(&reader->ends, at);
        // Go on after this argument's place in the model; a new one probably replaces another.
        uint32_t next = *indexes_at(&reader->position_by_id, id);
        at = copy_stretch(reader, next ? next : (uint32_t)reader->ids.count, *encoded, at);
    }
    List ids = run_list(run, reader->ids.items, reader->ids.count);
    if (ids.count >= FEWEST_MODEL_ARGUMENTS)
        adopt_model(reader, (Str){encoded->data, at}, ids);
    *encoded = str_from(*encoded, at);
    return ids;
}

void arguments_close(ArgumentReader *reader) {
    text_close(&reader->model);
    vec_close(&reader->model_ends);
    vec_close(&reader->position_by_id);
    vec_close(&reader->ids);
    vec_close(&reader->ends);
    text_close(&reader->scratch);
}
