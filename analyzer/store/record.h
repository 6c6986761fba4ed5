// A record is an entry on disk: a RecordHead, the prefix, and the body. It says all that the index
// needs to know of it. The head's checksum is seeded with the store's secret, so that a search for
// the next record after damage cannot be fooled by a blob that contains a forged one.
#ifndef BZWHY_STORE_RECORD_H
#define BZWHY_STORE_RECORD_H

#include "bzwhy/store/store.h"

enum {
    RECORD_ZSTD = 1 << 0,
    RECORD_BLAKE3 = 1 << 1,
    RECORD_STORED_AGAIN = 1 << 2,
    RECORD_FETCHED = 1 << 3, // from the upstream
};

// The largest body in a pack. A file of its own adds little to the cost of anything larger.
enum { RECORD_PACKED_LIMIT = 1 << 20 };

typedef struct {
    uint64_t check; // of the rest of the head, and the prefix
    uint32_t magic;
    uint8_t kind, flags, prefix_size, unused;
    uint64_t body_check, body_size;
    uint64_t size; // of the body once decompressed
    int64_t stored, build;
    uint64_t command; // in a result, the tag of its Command, or 0
    Digest digest;
} RecordHead;

typedef struct {
    RecordHead head;
    char prefix[STORE_PREFIX_LIMIT + 1];
} Record;

static inline size_t record_body_offset(const Record *record) {
    return sizeof record->head + record->head.prefix_size;
}

static inline uint64_t record_size(const Record *record) {
    return record_body_offset(record) + record->head.body_size;
}

static inline Str record_prefix(const Record *record) {
    return (Str){record->prefix, record->head.prefix_size};
}

void record_seal(Record *record, uint64_t seed);

// Takes the head and prefix from the start of `bytes`, if they are sound.
bool record_parse(Str bytes, uint64_t seed, Record *record);

// The same, and insists on a whole and sound body.
bool record_parse_whole(Str bytes, uint64_t seed, Record *record, Str *body);

// Reads a head, and checks that the file is long enough for its body. Unless it `may_block`, it
// also fails where it would have to wait for the disk.
bool record_read_head(int fd, uint64_t offset, uint64_t seed, bool may_block, Record *record);
bool record_check_large(int fd, const Record *record);

// Visits each sound record of a pack, stepping over damage, until `visit` returns false.
typedef bool (*RecordVisitor)(void *context, const Record *record, Str body, uint64_t offset);
bool record_walk(int fd, uint64_t seed, RecordVisitor visit, void *context);

// Reads until `size` bytes or the end of the file. Returns the count, or -1.
int64_t read_at(int fd, void *data, size_t size, uint64_t offset);

#endif
