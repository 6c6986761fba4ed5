// Heap allocation that does not return on failure, so that callers need no error path for it.
// Release with free().
#ifndef BZWHY_BASE_MEMORY_H
#define BZWHY_BASE_MEMORY_H

#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Zero-filled, and never NULL, even for a count of 0.
__attribute__((returns_nonnull)) void *memory_alloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *memory_strdup(const char *string);

// The command line decides how the program ends; without a handler it aborts.
void memory_on_exhaustion(void (*handler)(void));
__attribute__((noreturn)) void memory_exhausted(void);

#endif
