// Where each entry is and when it was last used: hash tables in mapped files. They open at once at
// any size, take no anonymous memory, and survive kill -9 because every change is in the page cache
// as soon as it is made. A B-tree does not suit keys that are hashes: with a million entries, LMDB
// spent 180 ms and copied 100 MB to commit one second's uploads.
//
// Each table is a ShardHead followed by Slots, probed linearly. A slot is never emptied, only
// marked dead, so other processes can read without a lock. Dead slots go when the table is rebuilt.
#ifndef BZWHY_STORE_INDEX_H
#define BZWHY_STORE_INDEX_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bzwhy/base/hash.h"

typedef enum { KIND_RESULT, KIND_CONTENT, KIND_GRANT, KINDS } Kind;

// Both halves are hashes under the store's secret, so nobody can aim for a collision.
typedef struct {
    uint64_t tag;   // of the digest; 0 in an empty slot
    uint64_t space; // of the prefix, with the Kind in the two low bits
} Key;

// A place is a file number and an offset. File 0 does not exist.
enum { PLACE_GONE = 0, PLACE_EVICTED = 1, PLACE_OFFSET_BITS = 26, BLOCK = 4096 };

typedef struct {
    Key key;
    uint64_t place;
    uint32_t size : 30;   // of the record: bytes in a pack, blocks in a large file
    uint32_t queued : 1;  // to be sent upstream
    uint32_t lacking : 1; // a result that missed because a blob was gone
    uint32_t leased_at;   // seconds since 1970
    int64_t used;         // microseconds since 1970
} Slot;

typedef struct {
    uint64_t magic, capacity, occupied;
    uint32_t live[KINDS + 1];
} ShardHead;

typedef struct {
    pthread_mutex_t lock;
    ShardHead *head;
    Slot *slots;
    size_t capacity;
} Shard;

enum { INDEX_SHARDS = 64 };

typedef struct {
    int directory;
    bool writable;
    size_t least_capacity;
    _Atomic uint64_t bytes;
    Shard shards[INDEX_SHARDS];
} Index;

// It places slots in the stored index, so it must not change.
static inline uint64_t key_hash(Key key) {
    return hash_pair(key.tag, key.space);
}

static inline bool key_equal(Key a, Key b) {
    return a.tag == b.tag && a.space == b.space;
}

static inline Kind key_kind(Key key) {
    return (Kind)(key.space & 3);
}

static inline uint64_t place_file(uint64_t place) {
    return place >> PLACE_OFFSET_BITS;
}

static inline uint64_t place_offset(uint64_t place) {
    return place & ((1U << PLACE_OFFSET_BITS) - 1);
}

static inline bool file_is_large(uint64_t file) {
    return file & 1;
}

static inline bool slot_is_live(const Slot *slot) {
    return place_file(slot->place) != 0;
}

// Of a result: it, or a blob that it names.
static inline bool slot_was_evicted(const Slot *slot) {
    return slot->place == PLACE_EVICTED || (slot_is_live(slot) && slot->lacking);
}

static inline uint64_t slot_bytes(const Slot *slot) {
    return (uint64_t)slot->size * (file_is_large(place_file(slot->place)) ? BLOCK : 1);
}

// Takes over `directory`. A table that is missing or malformed starts empty and clears `*whole`.
// On failure errno says why, and the index must still be closed.
bool index_open(Index *index, int directory, bool writable, uint64_t max_size, bool *whole);
bool index_sync(Index *index);
void index_close(Index *index);

// Copies the key's slot, dead or alive.
bool index_get(Index *index, Key key, Slot *slot);

// Keeps the later of the two uses and leases. `old` receives what it replaced, or zeros.
bool index_put(Index *index, Slot slot, Slot *old);

// Gives the key's live slot for changing, or NULL. Unless NULL, index_release must follow soon.
Slot *index_hold(Index *index, Key key);
void index_release(Index *index, Key key);

// Changes the place of an entry, provided that it is still at `from`.
bool index_move(Index *index, Key key, uint64_t from, uint64_t to);

// Visits each live slot with its table locked: `visit` may change the slot, and must be quick.
void index_scan(Index *index, void (*visit)(void *context, Slot *slot), void *context);

// Visits a copy of each live slot, with nothing locked.
void index_each(Index *index, void (*visit)(void *context, const Slot *slot), void *context);

// Rebuilds the tables that are far larger than their entries need.
void index_trim(Index *index);

uint64_t index_count(Index *index, Kind kind);

#endif
