#include "bzwhy/base/vec.h"

#include <string.h>

#include "bzwhy/base/memory.h"

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t doubled = *capacity ? *capacity * 2 : 8;
    *capacity = needed > doubled ? needed : doubled;
    return memory_resize(items, *capacity, item_size);
}

void indexes_extend(Indexes *indexes, size_t count) {
    // Tables are mostly filled in ascending order, so clear a little ahead.
    size_t extra = count + 256 - indexes->count;
    vec_reserve(indexes, extra);
    memset(indexes->items + indexes->count, 0, extra * sizeof *indexes->items);
    indexes->count += extra;
}

static int compare_indexes(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void indexes_sort_unique(Indexes *indexes) {
    vec_sort(indexes, compare_indexes);
    size_t kept = 0;
    vec_each (index, indexes)
        if (kept == 0 || indexes->items[kept - 1] != *index)
            indexes->items[kept++] = *index;
    indexes->count = kept;
}
