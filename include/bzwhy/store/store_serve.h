// What a server does with a store: lookups that count as use, and uploads.
//
// Event loops call these with `may_block` false. STORE_WOULD_BLOCK then means that the same call
// must be repeated on a thread that can wait.
#ifndef BZWHY_STORE_STORE_SERVE_H
#define BZWHY_STORE_STORE_SERVE_H

#include "bzwhy/store/store.h"

enum {
    STORE_SMALLEST = 1 << 20,
    STORE_RESULT_LIMIT = 32 << 20, // about 200,000 outputs
    STORE_TREE_LIMIT = 64 << 20,
};
#define STORE_SIZE_UNKNOWN UINT64_MAX

typedef struct {
    uint64_t max_size;    // 0 keeps the store's last limit, or picks one that suits the disk
    int64_t lease_millis; // negative keeps the store's last setting, at first three hours
    bool compress;
    bool is_server; // forget what the last server said of its upstream
} StoreOptions;

// Creates the store if need be, recovers it after a crash, and starts the threads that sync and
// evict. Fails if another process has it open for writing.
Store *store_open_writable(const char *directory, const StoreOptions *options, Error *error);

// Whether its files have been deleted or moved since. It is then good only for closing. Cheap
// enough to ask for every request.
bool store_is_gone(Store *store);

typedef enum {
    STORE_OK,
    STORE_MISSING,
    STORE_WOULD_BLOCK,
    STORE_FULL,
    STORE_TOO_LARGE,
    STORE_INVALID,
    STORE_FAILED,
} StoreOutcome;

// One prefix under one digest function. Entries of one space are invisible from all others.
typedef struct {
    uint64_t id;
    bool blake3, holds_builds;
    uint8_t prefix_size;
    char prefix[STORE_PREFIX_LIMIT + 1];
} StoreSpace;

// `prefix` comes from store_prefix_parse.
void store_space_init(StoreSpace *space, const Store *store, Str prefix, bool blake3);

// Appends a blob that was uploaded in this space, unless it is over `limit`.
bool store_load_own_blob(Store *store, const StoreSpace *space, const Digest *digest, size_t limit,
                         Text *bytes);

// An entry's bytes as they are stored: in memory, or else in `fd`.
typedef struct {
    uint64_t size, stored_size; // before and after compression
    bool zstd;
    const char *data;
    int fd;
    uint64_t file, offset;
} StoreBody;

static inline StoreBody store_body_of(Str bytes) {
    return (StoreBody){bytes.size, bytes.size, .data = bytes.data, .fd = -1};
}

// A small entry is read into `buffer`, and `body` points there. A large one is left in its file.
// Either is checked first; one that is damaged is dropped, and counts as missing.
StoreOutcome store_get_blob(Store *store, const StoreSpace *space, const Digest *digest,
                            bool may_block, Text *buffer, StoreBody *body);

// Finds a result only if every blob that it names is present, and leases those blobs.
StoreOutcome store_get_result(Store *store, const StoreSpace *space, const Digest *key,
                              bool may_block, Text *buffer, StoreBody *body);

// After a miss: whether the result, or a blob that it names, was here once.
bool store_result_was_evicted(Store *store, const StoreSpace *space, const Digest *key);

// The --max-size with which an evicted result would still be here, at most; 0 if that is unknown.
uint64_t store_size_to_keep(Store *store, const StoreSpace *space, const Digest *key);

// Has `tell` called, on any thread, when an upload gives a key an output other than it had.
void store_on_conflict(Store *store, void (*tell)(void *context, Str prefix, Str path),
                       void *context);

// Moves a body from the buffer to an open file, for a client that is slow to take it.
bool store_body_detach(Store *store, StoreBody *body);
void store_body_close(StoreBody *body);

// Yields a body piece by piece, plain or as zstd, whichever way it is stored.
typedef struct StoreReader StoreReader;

// `body` must outlive the reader.
StoreReader *store_reader_open(const StoreBody *body, bool as_zstd);
// Sets `*size` to the number of bytes read, which is 0 at the end. False for a damaged body.
bool store_reader_read(StoreReader *reader, void *buffer, size_t *size);
void store_reader_close(StoreReader *reader);

typedef struct {
    StoreSpace space;
    Digest digest;
    bool is_result;
    bool zstd;          // the bytes arrive compressed
    bool from_upstream; // so it need not be sent there
    bool is_rewrite;    // of what the store holds, so it is not counted
    uint64_t size;      // once decompressed, or STORE_SIZE_UNKNOWN
    int64_t build;      // see StoreResult
    int64_t stored;     // 0 for now
} StoreTarget;

typedef struct StoreUpload StoreUpload;

// Every outcome but STORE_OK and STORE_WOULD_BLOCK fills `error`, and leaves only closing to do.
StoreOutcome store_upload_begin(Store *store, const StoreTarget *target, StoreUpload **made,
                                Error *error);
// Whether store_upload_write only copies to memory, and so may run on an event loop.
bool store_upload_is_quick(const StoreUpload *upload);
StoreOutcome store_upload_write(StoreUpload *upload, Str bytes, Error *error);
// Checks the entry and makes it visible. From then on it survives the death of the process.
StoreOutcome store_upload_finish(StoreUpload *upload, bool may_block, Error *error);
void store_upload_close(StoreUpload *upload);

#endif
