// Words as sets of up to 64 things.
#ifndef BZWHY_BASE_BITS_H
#define BZWHY_BASE_BITS_H

#include <stdint.h>

// Clears the lowest bit of `*bits`, which must not be 0, and returns its number.
static inline uint32_t bits_take(uint64_t *bits) {
    uint32_t lowest = (uint32_t)__builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return lowest;
}

#endif
