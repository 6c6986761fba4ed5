// Growable arrays of any element type. A zeroed one is empty.
// The macros evaluate `vec` more than once, and a push moves the elements.
#ifndef BZWHY_BASE_VEC_H
#define BZWHY_BASE_VEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "bzwhy/base/str.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef VEC(uint32_t) Indexes;
typedef VEC(const char *) Strings;

// Makes room for `extra` more elements.
#define vec_reserve(vec, extra)                                                                    \
    ((vec)->items && (vec)->capacity - (vec)->count >= (size_t)(extra)                             \
         ? (void)0                                                                                 \
         : (void)((vec)->items = vec_grow((vec)->items, &(vec)->capacity, (vec)->count + (extra),  \
                                          sizeof *(vec)->items)))

// Variadic so that the element can be a compound literal.
#define vec_push(vec, ...)                                                                         \
    do {                                                                                           \
        vec_reserve(vec, 1);                                                                       \
        (vec)->items[(vec)->count] = __VA_ARGS__;                                                  \
        (vec)->count++;                                                                            \
    } while (0)

#define vec_last(vec) (&(vec)->items[(vec)->count - 1])
#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_sort(vec, compare)                                                                     \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)
#define vec_close(vec) (free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

// Declares `item` as a pointer to each element of anything that has `items` and `count`.
#define vec_each(item, vec)                                                                        \
    for (__typeof__(&*(vec)->items) item = (vec)->items;                                           \
         item && item < (vec)->items + (vec)->count; item++)

// -1, 0 or 1, for comparison functions.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t needed,
                                                size_t item_size);

void indexes_extend(Indexes *indexes, size_t count);

// For use as a table: the element at `index`, which is 0 until it is set.
static inline uint32_t *indexes_at(Indexes *indexes, size_t index) {
    if (index >= indexes->count)
        indexes_extend(indexes, index + 1);
    return &indexes->items[index];
}

// Marks `index` with `stamp`, and returns whether that is news. A new stamp forgets all marks.
static inline bool indexes_visit(Indexes *seen, size_t index, uint32_t stamp) {
    uint32_t *last = indexes_at(seen, index);
    bool first = *last != stamp;
    *last = stamp;
    return first;
}

static inline bool strings_have(const Strings *strings, Str string) {
    vec_each (each, strings)
        if (str_is(string, *each))
            return true;
    return false;
}

// Sorts ascending and drops repeats.
void indexes_sort_unique(Indexes *indexes);

#endif
