#include "bzwhy/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "bzwhy/base/os.h"

enum { HUGE_PAGE = 2 << 20 };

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
    // calloc would leave fresh pages to fault twice, when first read and when first written.
    return memset(memory_resize(NULL, count, size), 0, count * size);
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (count > SIZE_MAX / size)
        memory_exhausted();
    size_t total = (count ? count : 1) * size;
    // Large tables are read at random, where huge pages save a fifth of the time. One that grows
    // leaves its last page half empty, so it must be larger to be worth them.
    bool is_huge = total >= (block ? 8 * HUGE_PAGE : HUGE_PAGE);
    // Only what is aligned can have huge pages throughout.
    if (block || !is_huge || posix_memalign(&block, HUGE_PAGE, total) != 0)
        block = checked(realloc(block, total));
    if (is_huge)
        os_prefer_huge_pages(block, total);
    return block;
}

char *memory_strdup(const char *string) {
    return checked(strdup(string));
}
