// Fast hashes for tables and comparison. Not for trust: that takes SHA-256.
#ifndef BZWHY_BASE_HASH_H
#define BZWHY_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "bzwhy/base/str.h"

static inline uint64_t hash_bytes(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

static inline uint64_t hash_str(Str s) {
    return hash_bytes(s.data, s.size);
}

// Depends on the order of its arguments.
static inline uint64_t hash_pair(uint64_t first, uint64_t second) {
    return XXH3_64bits_withSeed(&second, sizeof second, first);
}

#endif
