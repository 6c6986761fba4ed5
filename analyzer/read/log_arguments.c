#include "log_arguments.h"

// Archive and link commands come between the compiles, and must not displace them as the model.
enum { FEWEST_MODEL_ARGUMENTS = 16 };

// Copies the model's arguments from `position` on, while `encoded` has the same from `at` on.
// Returns where in `encoded` that ends.
static uint32_t copy_stretch(LogArguments *arguments, uint32_t position, Str encoded, uint32_t at) {
    if (position >= arguments->model_ids.count)
        return at;
    const uint32_t *model_ends = arguments->model_ends.items;
    uint32_t start = position ? model_ends[position - 1] : 0;
    size_t end = start + str_common_start(str_from(text_str(&arguments->model), start),
                                          str_from(encoded, at));
    vec_reserve(&arguments->ids, arguments->model_ids.count);
    vec_reserve(&arguments->ends, arguments->model_ids.count);
    size_t count = arguments->ids.count;
    for (; position < arguments->model_ids.count && model_ends[position] <= end; position++) {
        arguments->ids.items[count] = arguments->model_ids.items[position];
        arguments->ends.items[count++] = model_ends[position] - start + at;
    }
    arguments->ids.count = arguments->ends.count = count;
    return count ? arguments->ends.items[count - 1] : 0;
}

static void adopt_model(LogArguments *arguments, Str encoded, List ids) {
    Indexes spare = arguments->model_ends;
    arguments->model_ends = arguments->ends;
    arguments->ends = spare;
    arguments->model_ids = ids;
    text_truncate(&arguments->model, 0);
    text_add(&arguments->model, encoded);
    for (uint32_t i = 0; i < ids.count; i++)
        *indexes_at(&arguments->position_by_id, ids.items[i]) = i + 1;
}

List log_arguments_take(LogArguments *arguments, LogReader *reader, Str *encoded) {
    arguments->ids.count = arguments->ends.count = 0;
    uint32_t at = copy_stretch(arguments, 0, *encoded, 0);
    for (;;) {
        Str rest = str_from(*encoded, at);
        uint64_t size;
        if (!str_skip(&rest, "\x0a") || !proto_take_varint(&rest, &size) || size > rest.size)
            break;
        Id id = log_intern(reader, (ProtobufCBinaryData){(size_t)size, (uint8_t *)rest.data});
        at = (uint32_t)(rest.data + size - encoded->data);
        vec_push(&arguments->ids, id);
        vec_push(&arguments->ends, at);
        // Go on after this argument's place in the model; a new one probably replaces another.
        uint32_t next = *indexes_at(&arguments->position_by_id, id);
        at = copy_stretch(arguments, next ? next : (uint32_t)arguments->ids.count, *encoded, at);
    }
    List ids = run_list(reader->run, arguments->ids.items, arguments->ids.count);
    if (ids.count >= FEWEST_MODEL_ARGUMENTS)
        adopt_model(arguments, (Str){encoded->data, at}, ids);
    *encoded = str_from(*encoded, at);
    return ids;
}

void log_arguments_close(LogArguments *arguments) {
    text_close(&arguments->model);
    vec_close(&arguments->model_ends);
    vec_close(&arguments->position_by_id);
    vec_close(&arguments->ids);
    vec_close(&arguments->ends);
}
