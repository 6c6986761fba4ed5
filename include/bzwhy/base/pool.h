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
    size_t mask, slots_used;
    Arena bytes;
    struct PoolSeat *seat; // see pool_ring.h
} Pool;

void pool_init(Pool *pool);
void pool_close(Pool *pool);
Id pool_intern(Pool *pool, Str s);

// 0 if `s` was never interned.
Id pool_find(const Pool *pool, Str s);

// Interns in `common` the strings that `common_ids` does not reach yet, and appends their Ids
// there. From then on `pool` borrows their bytes, and would give them new Ids if they came again.
void pool_hand_over(Pool *pool, Pool *common, Indexes *common_ids);

// The bytes move only in a hand-over, and are followed by a NUL.
static inline Str pool_str(const Pool *pool, Id id) {
    return (Str){pool->entries.items[id].data, pool->entries.items[id].size};
}

static inline const char *pool_text(const Pool *pool, Id id) {
    return pool->entries.items[id].data;
}

#endif
