#include "index.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"

_Static_assert(sizeof(Slot) == 40 && sizeof(ShardHead) == 40, "the format is fixed");

static const uint64_t SHARD_MAGIC = 0x317865646e697a62U;

static size_t table_bytes(size_t capacity) {
    return (sizeof(ShardHead) + capacity * sizeof(Slot) + BLOCK - 1) / BLOCK * BLOCK;
}

static size_t table_capacity(size_t bytes) {
    return (bytes - sizeof(ShardHead)) / sizeof(Slot);
}

static Shard *shard_of(Index *index, Key key) {
    return &index->shards[(key.tag >> 1 ^ key.space >> 2) % INDEX_SHARDS];
}

// The key's slot, or the empty one where it belongs. NULL only if damage has filled the table.
static Slot *probe(Slot *slots, size_t capacity, Key key) {
    size_t at = (size_t)((key_hash(key) >> 32) * capacity >> 32);
    for (size_t left = capacity; left > 0; left--) {
        Slot *slot = &slots[at];
        if (!slot->key.tag || key_equal(slot->key, key))
            return slot;
        at = at + 1 < capacity ? at + 1 : 0;
    }
    return NULL;
}

static void unmap_shard(Index *index, Shard *shard) {
    if (!shard->head)
        return;
    munmap(shard->head, table_bytes(shard->capacity));
    index->bytes -= table_bytes(shard->capacity);
}

static bool map_shard(Index *index, Shard *shard, int fd) {
    struct stat status;
    ShardHead head;
    if (fstat(fd, &status) != 0 || pread(fd, &head, sizeof head, 0) != sizeof head)
        return false;
    size_t bytes = (size_t)status.st_size;
    if (head.magic != SHARD_MAGIC || bytes % BLOCK || head.capacity != table_capacity(bytes))
        return false;
    void *table =
        mmap(NULL, bytes, PROT_READ | (index->writable ? PROT_WRITE : 0), MAP_SHARED, fd, 0);
    if (table == MAP_FAILED)
        return false;
    unmap_shard(index, shard);
    shard->head = table;
    shard->slots = (Slot *)(shard->head + 1);
    shard->capacity = table_capacity(bytes);
    index->bytes += bytes;
    return true;
}

// Every block is written now, since a mapped write that finds the disk full is a SIGBUS.
static bool install_table(Index *index, Shard *shard, const ShardHead *table) {
    char name[16], draft[16];
    snprintf(name, sizeof name, "%d", (int)(shard - index->shards));
    snprintf(draft, sizeof draft, "%d.new", (int)(shard - index->shards));
    int fd = openat(index->directory, draft, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    bool ok = files_write_all(fd, table, table_bytes((size_t)table->capacity)) &&
              map_shard(index, shard, fd) &&
              renameat(index->directory, draft, index->directory, name) == 0;
    int cause = errno;
    if (!ok)
        unlinkat(index->directory, draft, 0);
    close(fd);
    errno = cause;
    return ok;
}

static int compare_latest_first(const void *a, const void *b) {
    return COMPARE(((const Slot *)b)->used, ((const Slot *)a)->used);
}

static void copy_into(ShardHead *table, const Slot *slot) {
    Slot *free_slot = probe((Slot *)(table + 1), (size_t)table->capacity, slot->key);
    if (!free_slot)
        return;
    *free_slot = *slot;
    table->occupied++;
    table->live[key_kind(slot->key)] += slot_is_live(slot);
}

// How many of the evicted results are remembered, the latest first.
static size_t evicted_limit(const Index *index, size_t live) {
    return live / 2 + index->least_capacity / 4;
}

static size_t capacity_for(const Index *index, size_t slots) {
    size_t wanted = slots * 9 / 4;
    return wanted > index->least_capacity ? wanted : index->least_capacity;
}

static bool rebuild(Index *index, Shard *shard) {
    VEC(Slot) evicted = {0};
    size_t live = 0;
    for (size_t i = 0; i < shard->capacity; i++) {
        const Slot *slot = &shard->slots[i];
        live += slot_is_live(slot);
        if (slot->place == PLACE_EVICTED)
            vec_push(&evicted, *slot);
    }
    size_t remembered = evicted_limit(index, live);
    if (evicted.count > remembered) {
        vec_sort(&evicted, compare_latest_first);
        evicted.count = remembered;
    }
    size_t bytes = table_bytes(capacity_for(index, live + evicted.count));
    ShardHead *table = memory_alloc(bytes, 1);
    *table = (ShardHead){.magic = SHARD_MAGIC, .capacity = table_capacity(bytes)};
    for (size_t i = 0; i < shard->capacity; i++)
        if (slot_is_live(&shard->slots[i]))
            copy_into(table, &shard->slots[i]);
    vec_each (slot, &evicted)
        copy_into(table, slot);
    bool ok = install_table(index, shard, table);
    free(table);
    vec_close(&evicted);
    return ok;
}

static bool open_shard(Index *index, Shard *shard) {
    char name[16];
    snprintf(name, sizeof name, "%d", (int)(shard - index->shards));
    int fd = openat(index->directory, name, (index->writable ? O_RDWR : O_RDONLY) | O_CLOEXEC);
    bool ok = fd >= 0 && map_shard(index, shard, fd);
    if (fd >= 0)
        close(fd);
    return ok;
}

bool index_open(Index *index, int directory, bool writable, uint64_t max_size, bool *whole) {
    // Room for a first large build, if the store can spare a thousandth for it.
    uint64_t share = max_size / 1024 / INDEX_SHARDS / BLOCK;
    size_t blocks = share < 1 ? 1 : share > 32 ? 32 : (size_t)share;
    index->directory = directory;
    index->writable = writable;
    index->least_capacity = table_capacity(blocks * BLOCK);
    bool ok = true;
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        pthread_mutex_init(&shard->lock, NULL);
        if (open_shard(index, shard))
            continue;
        *whole = false;
        ok = ok && (!writable || rebuild(index, shard));
    }
    return ok;
}

bool index_sync(Index *index) {
    bool ok = true;
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++)
        ok = ok && msync(shard->head, table_bytes(shard->capacity), MS_SYNC) == 0;
    return ok && fsync(index->directory) == 0;
}

void index_close(Index *index) {
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        unmap_shard(index, shard);
        pthread_mutex_destroy(&shard->lock);
    }
    close(index->directory);
}

bool index_get(Index *index, Key key, Slot *slot) {
    Shard *shard = shard_of(index, key);
    pthread_mutex_lock(&shard->lock);
    const Slot *found = probe(shard->slots, shard->capacity, key);
    *slot = found && found->key.tag ? *found : (Slot){0};
    pthread_mutex_unlock(&shard->lock);
    return slot->key.tag != 0;
}

// The tag goes last, so that neither a reader nor a kill -9 can find a slot half filled.
static void fill(Slot *to, Slot slot) {
    uint64_t tag = slot.key.tag;
    slot.key.tag = to->key.tag;
    *to = slot;
    atomic_store_explicit((_Atomic uint64_t *)&to->key.tag, tag, memory_order_release);
}

bool index_put(Index *index, Slot slot, Slot *old) {
    Shard *shard = shard_of(index, slot.key);
    pthread_mutex_lock(&shard->lock);
    Slot *to = probe(shard->slots, shard->capacity, slot.key);
    if (!to || (!to->key.tag && shard->head->occupied >= shard->capacity / 4 * 3))
        to = rebuild(index, shard) ? probe(shard->slots, shard->capacity, slot.key) : NULL;
    if (to) {
        *old = to->key.tag ? *to : (Slot){0};
        slot.used = old->used > slot.used ? old->used : slot.used;
        slot.leased_at = old->leased_at;
        slot.queued = old->queued;
        shard->head->occupied += !old->key.tag;
        shard->head->live[key_kind(slot.key)] += !slot_is_live(old);
        fill(to, slot);
    }
    pthread_mutex_unlock(&shard->lock);
    return to != NULL;
}

Slot *index_hold(Index *index, Key key) {
    Shard *shard = shard_of(index, key);
    pthread_mutex_lock(&shard->lock);
    Slot *slot = probe(shard->slots, shard->capacity, key);
    if (slot && slot->key.tag && slot_is_live(slot))
        return slot;
    pthread_mutex_unlock(&shard->lock);
    return NULL;
}

void index_release(Index *index, Key key) {
    pthread_mutex_unlock(&shard_of(index, key)->lock);
}

bool index_move(Index *index, Key key, uint64_t from, uint64_t to) {
    Slot *slot = index_hold(index, key);
    if (!slot)
        return false;
    bool moved = slot->place == from;
    if (moved) {
        slot->place = to;
        shard_of(index, key)->head->live[key_kind(key)] -= !slot_is_live(slot);
    }
    index_release(index, key);
    return moved;
}

// The counts are taken afresh, which also mends what a crash left of them.
void index_scan(Index *index, void (*visit)(void *context, Slot *slot), void *context) {
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        pthread_mutex_lock(&shard->lock);
        ShardHead head = {.magic = SHARD_MAGIC, .capacity = shard->capacity};
        for (Slot *slot = shard->slots; slot < shard->slots + shard->capacity; slot++) {
            head.occupied += slot->key.tag != 0;
            if (!slot_is_live(slot))
                continue;
            visit(context, slot);
            head.live[key_kind(slot->key)] += slot_is_live(slot);
        }
        *shard->head = head;
        pthread_mutex_unlock(&shard->lock);
    }
}

void index_each(Index *index, void (*visit)(void *context, const Slot *slot), void *context) {
    VEC(Slot) copies = {0};
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        copies.count = 0;
        pthread_mutex_lock(&shard->lock);
        for (size_t i = 0; i < shard->capacity; i++)
            if (slot_is_live(&shard->slots[i]))
                vec_push(&copies, shard->slots[i]);
        pthread_mutex_unlock(&shard->lock);
        vec_each (slot, &copies)
            visit(context, slot);
    }
    vec_close(&copies);
}

void index_trim(Index *index) {
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        pthread_mutex_lock(&shard->lock);
        const uint32_t *counts = shard->head->live;
        size_t live = (size_t)counts[KIND_RESULT] + counts[KIND_CONTENT] + counts[KIND_GRANT];
        if (shard->capacity > 2 * capacity_for(index, live + evicted_limit(index, live)))
            rebuild(index, shard);
        pthread_mutex_unlock(&shard->lock);
    }
}

uint64_t index_count(Index *index, Kind kind) {
    uint64_t count = 0;
    for (Shard *shard = index->shards; shard < index->shards + INDEX_SHARDS; shard++) {
        pthread_mutex_lock(&shard->lock);
        count += shard->head ? shard->head->live[kind] : 0;
        pthread_mutex_unlock(&shard->lock);
    }
    return count;
}
