#include "bzwhy/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bzwhy/base/memory.h"

enum { FIRST_BLOCK = 4 << 10, LARGEST_BLOCK = 8 << 20 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

void arena_grow(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        memory_exhausted();
    size_t header = sizeof *arena->block;
    size_t whole = arena->block ? (arena->block->size + header) * 2 : FIRST_BLOCK;
    size_t capacity = (whole < LARGEST_BLOCK ? whole : LARGEST_BLOCK) - header;
    if (capacity <= size)
        capacity = (size / ARENA_ALIGNMENT + 1) * ARENA_ALIGNMENT;

    struct ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + capacity);
    block->previous = arena->block;
    block->size = capacity;
    *arena = (Arena){block, block->bytes, capacity};
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    char *copy = arena_alloc(arena, size + 1);
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

void *arena_double(Arena *arena, const void *items, size_t count, size_t *capacity,
                   size_t item_size) {
    *capacity = count < 2 ? 4 : count * 2;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

char *arena_str(Arena *arena, Str s) {
    return arena_copy(arena, s.data, s.size);
}

char *arena_strdup(Arena *arena, const char *string) {
    return arena_str(arena, str(string));
}

char *arena_printf(Arena *arena, const char *format, ...) {
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    if (size < 0)
        memory_exhausted();
    char *copy = arena_copy(arena, string, (size_t)size);
    free(string);
    return copy;
}

static void free_blocks(struct ArenaBlock *block) {
    while (block) {
        struct ArenaBlock *previous = block->previous;
        free(block);
        block = previous;
    }
}

void arena_reset(Arena *arena) {
    struct ArenaBlock *block = arena->block;
    if (!block)
        return;
    free_blocks(block->previous);
    block->previous = NULL;
    *arena = (Arena){block, block->bytes, block->size};
}

void arena_close(Arena *arena) {
    free_blocks(arena->block);
    *arena = (Arena){0};
}
