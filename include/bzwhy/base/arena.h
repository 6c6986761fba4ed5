// Bump allocation for data that is freed all at once. A zeroed Arena is empty, and what it
// returns never moves.
#ifndef BZWHY_BASE_ARENA_H
#define BZWHY_BASE_ARENA_H

#include <stddef.h>

#include "bzwhy/base/str.h"

typedef struct {
    struct ArenaBlock *block;
    char *next;
    size_t left;
} Arena;

enum { ARENA_ALIGNMENT = 8 };

void arena_grow(Arena *arena, size_t size);

// Neither zeroed nor aligned.
__attribute__((returns_nonnull)) static inline char *arena_alloc_text(Arena *arena, size_t size) {
    if (size >= arena->left)
        arena_grow(arena, size);
    arena->next += size;
    arena->left -= size;
    return arena->next - size;
}

// Not zeroed.
__attribute__((returns_nonnull)) static inline void *arena_alloc(Arena *arena, size_t size) {
    // Blocks end on a boundary.
    size_t padding = arena->left % ARENA_ALIGNMENT;
    if (padding) {
        arena->next += padding;
        arena->left -= padding;
    }
    return arena_alloc_text(arena, size);
}

// The copy is followed by a NUL.
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_str(Arena *arena, Str s);
char *arena_strdup(Arena *arena, const char *string);
__attribute__((format(printf, 2, 3))) char *arena_printf(Arena *arena, const char *format, ...);

// vec_push for a VEC that lives in an arena, and so is never closed. A copy of such a VEC may be
// pushed to once its `capacity` is set to 0.
#define arena_push(arena, vec, ...)                                                                \
    do {                                                                                           \
        if ((vec)->count >= (vec)->capacity)                                                       \
            (vec)->items = arena_double(arena, (vec)->items, (vec)->count, &(vec)->capacity,       \
                                        sizeof *(vec)->items);                                     \
        (vec)->items[(vec)->count] = __VA_ARGS__;                                                  \
        (vec)->count++;                                                                            \
    } while (0)

__attribute__((returns_nonnull)) void *arena_double(Arena *arena, const void *items, size_t count,
                                                    size_t *capacity, size_t item_size);

// Forgets the contents but keeps the newest block for reuse.
void arena_reset(Arena *arena);
void arena_close(Arena *arena);

#endif
