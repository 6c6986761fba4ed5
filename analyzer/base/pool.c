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
    char *copy = memcpy(arena_alloc_text(&pool->bytes, s.size + 1), s.data, s.size);
    copy[s.size] = '\0';
    vec_push(&pool->entries, (PoolEntry){copy, (uint32_t)s.size, hash});
    if (++pool->slots_used > pool->mask / 4 * 3)
        grow(pool);
    return id;
}

Id pool_intern(Pool *pool, Str s) {
    return intern(pool, s, (uint32_t)hash_str(s));
}

Id pool_find(const Pool *pool, Str s) {
    return find(pool, s, (uint32_t)hash_str(s))->id;
}

void pool_hand_over(Pool *pool, Pool *common, Indexes *common_ids) {
    PoolEntry *entries = pool->entries.items;
    vec_reserve(common_ids, pool->entries.count - common_ids->count);
    Id twin = 0;
    for (Id id = (Id)common_ids->count; id < pool->entries.count; id++) {
        if (id + PREFETCH_DISTANCE < pool->entries.count)
            __builtin_prefetch(&common->slots[entries[id + PREFETCH_DISTANCE].hash & common->mask]);
        // Two logs have long stretches of strings in one order, which saves a walk through memory.
        bool follows = ++twin < common->entries.count &&
                       common->entries.items[twin].hash == entries[id].hash &&
                       str_equal(pool_str(common, twin), pool_str(pool, id));
        twin = follows ? twin : intern(common, pool_str(pool, id), entries[id].hash);
        entries[id].data = pool_text(common, twin);
        common_ids->items[common_ids->count++] = twin;
    }
    memset(pool->slots, 0, (pool->mask + 1) * sizeof *pool->slots);
    pool->slots_used = 0;
    arena_reset(&pool->bytes);
}
