#include "spool.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "coders.h"
#include "stamp.h"

// Each takes over 1 MB for as long as its client likes. Beyond these, blobs are kept plain.
enum { COMPRESSOR_LIMIT = 48 };

struct Spool {
    Store *store;
    int fd;
    char name[32]; // empty while there is no file to remove
    uint64_t offset, size, charged;
    XXH3_state_t *check;
    ZSTD_CCtx *compressor;
};

Spool *spool_open(Store *store, size_t offset, bool compress) {
    Spool *spool = memory_alloc(1, sizeof *spool);
    *spool = (Spool){.store = store, .fd = -1, .offset = offset, .check = XXH3_createState()};
    if (!spool->check)
        memory_exhausted();
    XXH3_64bits_reset(spool->check);
    if (compress && store->compressors++ < COMPRESSOR_LIMIT)
        spool->compressor = coders_take_compressor();
    else if (compress)
        store->compressors--;
    return spool;
}

static bool create_file(Spool *spool) {
    static _Atomic uint64_t serial;
    snprintf(spool->name, sizeof spool->name, "tmp/%" PRIu64, ++serial);
    spool->fd =
        openat(spool->store->directory, spool->name, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return spool->fd >= 0 && lseek(spool->fd, (off_t)spool->offset, SEEK_SET) >= 0;
}

static StoreOutcome append(Spool *spool, Str bytes, Error *error) {
    uint64_t charge = packs_large_charge(spool->offset + spool->size + bytes.size);
    StoreOutcome outcome = room_reserve(spool->store, charge - spool->charged, true, error);
    if (outcome != STORE_OK)
        return outcome;
    spool->charged = charge;
    if ((spool->fd < 0 && !create_file(spool)) ||
        !files_write_all(spool->fd, bytes.data, bytes.size))
        return room_write_failed(spool->store, error);
    XXH3_64bits_update(spool->check, bytes.data, bytes.size);
    spool->size += bytes.size;
    return STORE_OK;
}

static StoreOutcome append_compressed(Spool *spool, Str bytes, ZSTD_EndDirective directive,
                                      Error *error) {
    char window[64 << 10];
    ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
    for (;;) {
        ZSTD_outBuffer output = {window, sizeof window, 0};
        size_t left = ZSTD_compressStream2(spool->compressor, &output, &input, directive);
        if (ZSTD_isError(left))
            memory_exhausted();
        StoreOutcome outcome = append(spool, (Str){window, output.pos}, error);
        if (outcome != STORE_OK || (directive == ZSTD_e_end ? !left : input.pos == input.size))
            return outcome;
    }
}

StoreOutcome spool_write(Spool *spool, Str bytes, Error *error) {
    return spool->compressor ? append_compressed(spool, bytes, ZSTD_e_continue, error)
                             : append(spool, bytes, error);
}

StoreOutcome spool_end(Spool *spool, Record *record, Error *error) {
    StoreOutcome outcome =
        spool->compressor ? append_compressed(spool, str(""), ZSTD_e_end, error) : STORE_OK;
    record->head.flags |= spool->compressor ? RECORD_ZSTD : 0;
    record->head.body_size = spool->size;
    record->head.body_check = XXH3_64bits_digest(spool->check);
    return outcome;
}

bool spool_load(const Spool *spool, Text *body) {
    StoreBody stored = {
        .size = spool->size, .stored_size = spool->size, .fd = spool->fd, .offset = spool->offset};
    return body_load(&stored, SIZE_MAX / 2, body);
}

bool spool_commit(Spool *spool, const Record *record, uint64_t *place) {
    Store *store = spool->store;
    if (pwrite(spool->fd, record, (size_t)spool->offset, 0) != (ssize_t)spool->offset ||
        !packs_adopt(&store->packs, store->directory, spool->name, place))
        return false;
    stamp_set(spool->fd);
    spool->name[0] = '\0';
    spool->charged = 0;
    return true;
}

void spool_close(Spool *spool) {
    if (!spool)
        return;
    if (spool->name[0])
        unlinkat(spool->store->directory, spool->name, 0);
    if (spool->fd >= 0)
        close(spool->fd);
    room_release(spool->store, spool->charged);
    XXH3_freeState(spool->check);
    spool->store->compressors -= spool->compressor != NULL;
    coders_return_compressor(spool->compressor);
    free(spool);
}
