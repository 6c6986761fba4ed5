#include "bzwhy/base/pool.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"

enum { PREFETCH_DISTANCE = 16 };

// The hash is repeated here so that a probe touches an entry only when it matches.
struct PoolSlot {
    uint32_t hash;
    Id id;
};

void pool_init(Pool *pool) {
    *pool = (Pool){.mask = 63};
    pool->slots = memory_alloc(pool->mask + 1, sizeof *pool->slots);
    vec_push(&pool->entries, (PoolEntry){.data = ""});
}

void pool_close(Pool *pool) {
    vec_close(&pool->entries);
    free(pool->slots);
    arena_close(&pool->bytes);
}

static struct PoolSlot *find(const Pool *pool, Str s, uint32_t hash) {
    for (size_t at = hash & pool->mask;; at = (at + 1) & pool->mask) {
        struct PoolSlot *slot = &pool->slots[at];
        if (!slot->id || (slot->hash == hash && str_equal(pool_str(pool, slot->id), s)))
            return slot;
    }
}

static void grow(Pool *pool) {
    struct PoolSlot *old = pool->slots;
    size_t old_count = pool->mask + 1;
    pool->mask = old_count * 2 - 1;
    pool->slots = memory_alloc(pool->mask + 1, sizeof *pool->slots);
    for (size_t i = 0; i < old_count; i++) {
        if (!old[i].id)
            continue;
        size_t at = old[i].hash & pool->mask;
        while (pool->slots[at].id)
            at = (at + 1) & pool->mask;
        pool->slots[at] = old[i];
    }
    free(old);
}

static Id intern(Pool *pool, Str s, uint32_t hash) {
    if (s.size == 0)
        return 0;
    struct PoolSlot *slot = find(pool, s, hash);
    if (slot->id)
        return slot->id;
    if (pool->entries.count >= INT32_MAX || s.size >= INT32_MAX)
        memory_exhausted();

    Id id = (Id)pool->entries.count;
    *slot = (struct PoolSlot){hash, id};
    const char *copy = arena_copy(&pool->bytes, s.data, s.size);
    vec_push(&pool->entries, (PoolEntry){copy, (uint32_t)s.size, hash});
    if (id > pool->mask / 2)
        grow(pool);
    return id;
}

Id pool_intern(Pool *pool, Str s) {
    return intern(pool, s, (uint32_t)hash_bytes(s.data, s.size));
}

Id pool_find(const Pool *pool, Str s) {
    return find(pool, s, (uint32_t)hash_bytes(s.data, s.size))->id;
}

Id *pool_absorb(Pool *pool, const Pool *other) {
    Id *ids = memory_alloc(other->entries.count, sizeof *ids);
    const PoolEntry *entries = other->entries.items;
    for (Id id = 1; id < other->entries.count; id++) {
        if (id + PREFETCH_DISTANCE < other->entries.count)
            __builtin_prefetch(&pool->slots[entries[id + PREFETCH_DISTANCE].hash & pool->mask]);
        // Two logs have long stretches of strings in one order, which saves a walk through memory.
        Id next = ids[id - 1] + 1;
        bool follows = next < pool->entries.count &&
                       pool->entries.items[next].hash == entries[id].hash &&
                       str_equal(pool_str(pool, next), pool_str(other, id));
        ids[id] = follows ? next : intern(pool, pool_str(other, id), entries[id].hash);
    }
    return ids;
}
