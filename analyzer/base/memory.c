#include "bzwhy/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void)) {
    exhaustion_handler = handler;
}

void memory_exhausted(void) {
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

static void *checked(void *block) {
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_alloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (count > SIZE_MAX / size)
        memory_exhausted();
    return checked(realloc(block, (count ? count : 1) * size));
}

char *memory_strdup(const char *string) {
    return checked(strdup(string));
}
