// The files that hold records, and the count of the bytes they take. Packs and large files draw
// their numbers from one rising sequence, so one number says which of them are known to be synced.
// On failure errno says why.
#ifndef BZWHY_STORE_PACKS_H
#define BZWHY_STORE_PACKS_H

#include "index.h"
#include "record.h"

enum { LANES = 4 };

// Part of the mapped state.
typedef struct {
    _Atomic uint64_t next;          // even; above every file
    uint64_t synced;                // files below it are on disk...
    uint64_t unsynced_packs[LANES]; // ...except for what was appended to these since
    _Atomic uint64_t charged;       // bytes in files, and reserved for uploads
} PacksState;

typedef struct {
    pthread_rwlock_t lock;
    uint64_t file;
    int fd;
} OpenPack;

// A pack being filled. Writes to one file take turns, so with only one, a writer that is preempted
// would stall every loop. The lock is held from an append until the index knows of it, or eviction
// could take the record for dead.
typedef struct {
    pthread_mutex_t lock;
    uint64_t file, size; // 0 until it is needed
    int fd;
} Lane;

enum { OPEN_PACKS = 127 };

typedef struct {
    int directories[2]; // packs/ and large/
    PacksState *state;
    _Atomic uint64_t pack_limit, body_limit;
    OpenPack open[OPEN_PACKS];

    Lane lanes[LANES];
    size_t lane_count;

    atomic_bool changed;
} Packs;

typedef struct {
    uint64_t file, size;
    uint64_t live; // for the caller to count
} PackFile;

typedef VEC(PackFile) PackFiles;

// What a file of `size` bytes is charged: whole blocks, with something over for its name.
static inline uint64_t packs_large_charge(uint64_t size) {
    return ((size + 64) / BLOCK + 1) * BLOCK;
}

// Takes over the two directories.
void packs_init(Packs *packs, int packs_directory, int large_directory, PacksState *state,
                uint64_t max_size);
void packs_close(Packs *packs);

// Space comes back a pack at a time, so a store with little room needs small packs.
uint64_t packs_limit_for(uint64_t room);
void packs_fit(Packs *packs, uint64_t room);

// Locks the first lane that is free.
Lane *packs_enter(Packs *packs);
void packs_leave(Lane *lane);

// The caller is in a lane for these two, and has charged for the bytes.
bool packs_append(Packs *packs, Lane *lane, const Record *record, Str body, uint64_t *place);
bool packs_adopt(Packs *packs, int directory, const char *name, uint64_t *place);

// Lists the packs that will not grow. The first `kept_open` lanes go on with theirs.
bool packs_list_sealed(Packs *packs, size_t kept_open, PackFiles *files);
bool packs_is_unsynced(const Packs *packs, uint64_t file);

int packs_open(const Packs *packs, uint64_t file);
// Unless it `may_block`, it reads only as far as the page cache reaches.
int64_t packs_read(Packs *packs, uint64_t place, void *data, size_t size, bool may_block);

// `size` is what the file holds, or for a large file what it was charged.
void packs_remove(Packs *packs, uint64_t file, uint64_t size);

// Appends the packs, or the large files, in order of their numbers.
bool packs_list(const Packs *packs, bool large, PackFiles *files);
int packs_compare(const void *a, const void *b);
PackFile *packs_find(const PackFiles *files, uint64_t file);

// Whether something else has removed a pack that is being filled.
bool packs_lost_open_file(Packs *packs);

// Syncs whatever is new. One thread at a time.
bool packs_sync(Packs *packs);
bool packs_sync_file(const Packs *packs, uint64_t file);

#endif
