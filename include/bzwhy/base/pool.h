// Interned strings. Equal bytes get the same dense Id, so logs that repeat a few thousand paths
// millions of times are stored and compared as 32-bit integers. Id 0 is the empty string.
// A Pool belongs to one thread at a time.
#ifndef BZWHY_BASE_POOL_H
#define BZWHY_BASE_POOL_H

#include "bzwhy/base/arena.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

typedef uint32_t Id;

typedef struct {
    const char *data;
    uint32_t size;
    uint32_t hash;
} PoolEntry;

typedef struct {
    VEC(PoolEntry) entries;
    struct PoolSlot *slots;
    size_t mask;
    Arena bytes;
} Pool;

void pool_init(Pool *pool);
void pool_close(Pool *pool);
Id pool_intern(Pool *pool, Str s);

// 0 if `s` was never interned.
Id pool_find(const Pool *pool, Str s);

// Interns all of `other`. Returns the new Id for each of its Ids; the caller frees that.
Id *pool_absorb(Pool *pool, const Pool *other);

// The bytes never move, and are followed by a NUL.
static inline Str pool_str(const Pool *pool, Id id) {
    return (Str){pool->entries.items[id].data, pool->entries.items[id].size};
}

static inline const char *pool_text(const Pool *pool, Id id) {
    return pool->entries.items[id].data;
}

#endif
