// The files that hold records, and the count of the bytes they take. Packs and large files draw
// their numbers from one rising sequence, so one number says which of them are known to be synced.
// On failure errno says why.
#ifndef BZWHY_STORE_PACKS_H
#define BZWHY_STORE_PACKS_H

#include "index.h"
#include "record.h"

// Part of the mapped state.
typedef struct {
    uint64_t next;            // even; above every file
    uint64_t synced;          // files below it are on disk...
    uint64_t unsynced_pack;   // ...except for what was appended to this one since
    _Atomic uint64_t charged; // bytes in files, and reserved for uploads
} PacksState;

typedef struct {
    pthread_rwlock_t lock;
    uint64_t file;
    int fd;
} OpenPack;

enum { OPEN_PACKS = 127 };

typedef struct {
    int directories[2]; // packs/ and large/
    PacksState *state;
    uint64_t pack_limit, body_limit;
    OpenPack open[OPEN_PACKS];

    // Held from an append until the index knows of it, or eviction could take the record for dead.
    pthread_mutex_t appending;
    uint64_t active, active_size; // the pack being filled, or 0
    int active_fd;
    bool changed;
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

// The caller holds `appending` for these three, and has charged for the bytes.
bool packs_append(Packs *packs, const Record *record, Str body, uint64_t *place);
bool packs_adopt(Packs *packs, int directory, const char *name, uint64_t *place);
void packs_seal(Packs *packs);

int packs_open(const Packs *packs, uint64_t file);
int64_t packs_read(Packs *packs, uint64_t place, void *data, size_t size);

// `size` is what the file holds, or for a large file what it was charged.
void packs_remove(Packs *packs, uint64_t file, uint64_t size);

// Appends the packs, or the large files, in order of their numbers.
bool packs_list(const Packs *packs, bool large, PackFiles *files);
PackFile *packs_find(const PackFiles *files, uint64_t file);

// Syncs whatever is new. One thread at a time.
bool packs_sync(Packs *packs);
bool packs_sync_file(const Packs *packs, uint64_t file);

#endif
