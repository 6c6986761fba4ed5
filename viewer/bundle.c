#include "bundle.h"

#include <zlib.h>

#include "bzwhy/base/memory.h"

enum { LONGEST_VARINT = 10, NEIGHBOURS = 8 };

static void add_varint(Text *text, uint64_t number) {
    if (text->capacity - text->size <= LONGEST_VARINT)
        text_reserve(text, LONGEST_VARINT);
    for (; number >= 0x80; number >>= 7)
        text->data[text->size++] = (char)(number | 0x80);
    text->data[text->size++] = (char)number;
    text->data[text->size] = '\0';
}

void bundle_init(Bundle *bundle, const Pool *source) {
    *bundle = (Bundle){.source = source};
    pool_init(&bundle->strings);
}

void bundle_number(Bundle *bundle, uint64_t number) {
    add_varint(&bundle->values, number);
}

static uint32_t add_string(Bundle *bundle, Str string) {
    size_t known = bundle->strings.entries.count;
    uint32_t index = pool_intern(&bundle->strings, string);
    bundle_number(bundle, index == known ? 0 : index + 1);
    return index;
}

void bundle_string(Bundle *bundle, Str string) {
    add_string(bundle, string);
}

void bundle_id(Bundle *bundle, Id id) {
    uint32_t *index = indexes_at(&bundle->index_by_id, id);
    if (*index)
        bundle_number(bundle, *index + 1);
    else
        *index = add_string(bundle, pool_str(bundle->source, id));
}

void bundle_list(Bundle *bundle, const uint32_t *numbers, size_t count) {
    bundle_number(bundle, count);
    for (size_t i = 0; i < count; i++)
        bundle_number(bundle, numbers[i]);
}

// Neighbours are mostly paths in a few directories. Leaving out what they share is much faster
// than having zlib find it.
static void add_strings(Text *plain, const Pool *strings) {
    Text tails = {0};
    add_varint(plain, strings->entries.count);
    for (Id id = 0; id < strings->entries.count; id++) {
        Str string = pool_str(strings, id);
        size_t shared = 0, distance = 0;
        for (Id back = 1; back <= NEIGHBOURS && back <= id; back++) {
            size_t size = str_common_start(string, pool_str(strings, id - back));
            if (size > shared)
                shared = size, distance = back;
        }
        add_varint(plain, distance);
        add_varint(plain, shared);
        add_varint(plain, string.size - shared);
        text_add(&tails, str_from(string, shared));
    }
    text_add(plain, text_str(&tails));
    text_close(&tails);
}

void bundle_finish(Bundle *bundle, const char *name, Text *out) {
    Text plain = {0};
    add_strings(&plain, &bundle->strings);
    text_add(&plain, text_str(&bundle->values));

    uLongf size = compressBound(plain.size);
    Bytef *deflated = memory_alloc(size, 1);
    if (compress2(deflated, &size, (const Bytef *)plain.data, plain.size, Z_BEST_SPEED) != Z_OK)
        memory_exhausted();
    text_printf(out, "<script type=\"application/octet-stream\" id=\"%s\">", name);
    text_add_base64(out, (Str){(const char *)deflated, size});
    text_add(out, str("</script>\n"));

    free(deflated);
    text_close(&plain);
    text_close(&bundle->values);
    vec_close(&bundle->index_by_id);
    pool_close(&bundle->strings);
}
