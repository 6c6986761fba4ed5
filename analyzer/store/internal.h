// The store's design and on-disk format.
//
// An upload is acknowledged after one write(2): fdatasync takes 3 ms, and creating a file for each
// entry costs several times the rest of a request. So small entries are appended to shared packs,
// and within seconds a thread syncs what is new. The records in those files are the truth. The
// index only says where to look, and can be rebuilt from them, so it is never synced while the
// server runs. What it points to is checked before it is served.
//
//   format    "bzwhy store 1", and the secret that seeds every hash below
//   lock      locked by the one process that writes
//   state     a State, mapped by every process
//   index/    64 hash tables of Slots (index.h)
//   packs/    even numbers: many Records each (record.h)
//   large/    odd numbers: one Record each
//   tmp/      uploads in progress
//   usage     the server's counts for each token (serve/usage.h)
//   system/   what is known of system files (system/notes.c)
//
// A blob is two entries: its content, which all prefixes share, and a grant without a body for each
// prefix that uploaded it. Nothing here can check a BLAKE3 blob, so that content is not shared.
// Integers are in the machine's byte order; a store does not move between orders.
#ifndef BZWHY_STORE_INTERNAL_H
#define BZWHY_STORE_INTERNAL_H

#include <pthread.h>
#include <uv.h>

#include "bzwhy/store/store_serve.h"
#include "bzwhy/store/store_stats.h"
#include "digest.h"
#include "index.h"
#include "packs.h"
#include "record.h"

enum { MICROS = 1000000, NANOS = 1000000000, SAMPLE_LIMIT = 1440, COUNTER_ROOM = 39 };

typedef struct {
    uint64_t magic;
    char boot[40];  // the boot in which the writer opened it
    uint64_t clean; // the writer closed it, after syncing everything
    PacksState packs;
    uint64_t max_size;
    int64_t lease_millis;
    _Atomic int64_t too_small_at;
    _Atomic uint64_t disk_full, upstream, upstream_queued, sample_count;
    _Atomic uint64_t counts[COUNTER_ROOM];
    _Atomic int64_t too_large_at; // in what was a spare counter
    char upstream_problem[256];
    StoreSample samples[SAMPLE_LIMIT]; // a ring
} State;

// The threads that sync and evict.
typedef struct {
    pthread_t threads[2];
    int running;
    uv_mutex_t lock;
    uv_cond_t wake; // whose waits, unlike pthread's, ignore changes of the clock
    int64_t started;
    bool stopping;
    atomic_bool wanted;
    uint64_t sampled[STORE_COUNTERS];
} Background;

struct Store {
    char *path;
    int directory, lock;
    bool writable, compress, has_contents;
    uint64_t seed;
    State *state;
    Index index;
    Packs packs;
    Background background;
    pthread_mutex_t noting; // for the state's samples and upstream_problem

    _Atomic uint64_t ceiling;  // what uploads may fill: less than max_size, and than the disk
    _Atomic uint64_t buffered; // memory held by uploads in progress
    atomic_int compressors;    // and their compressors
    pthread_mutex_t evicting;  // also held by whatever else removes files
    int64_t oldest_use;        // a guess that speeds up eviction
    // After eviction found too little, it rests until these times of uv_hrtime.
    uint64_t stuck_until, stuck_ahead_until;
    uint64_t stuck_bytes;

    atomic_bool gone;
    _Atomic uint64_t look_at; // whether it is

    // Told of each upload before it is acknowledged.
    void (*on_upload)(void *context, Key key);
    void *on_upload_context;
    void (*on_conflict)(void *context, Str prefix, Str path);
    void *on_conflict_context;
};

typedef VEC(Digest) Digests;

// lookup.c
typedef struct {
    bool may_block;
    bool trusts_stamp; // see stamp.h
    Text *buffer;
} Reading;

static inline Reading lookup_patiently(Text *buffer) {
    return (Reading){.may_block = true, .buffer = buffer};
}

Key lookup_key(const Store *store, const StoreSpace *space, Kind kind, const Digest *digest);
Key lookup_key_of_tag(const StoreSpace *space, Kind kind, uint64_t tag);
Key lookup_key_of_record(const Store *store, const Record *record);
void lookup_space_of_record(const Store *store, const Record *record, StoreSpace *space);
// A slot for a new record, lacking only its place.
Slot slot_of_record(Key key, const Record *record, bool large);
bool lookup_is_live(Store *store, Key key);
// `digest` may be NULL. A damaged entry is dropped, and counts as missing.
StoreOutcome lookup_open(Store *store, Key key, const Digest *digest, Reading how, Record *record,
                         StoreBody *body);
bool lookup_load(Store *store, Key key, const Digest *digest, size_t limit, Text *bytes);
bool lookup_read_head(Store *store, const Slot *slot, Record *record);
// The same for a copy of a slot, which it renews if the record has moved since.
bool lookup_follow_head(Store *store, Slot *slot, Record *record);
// False unless the key is live.
bool lookup_find_head(Store *store, Key key, Record *record);
void lookup_drop(Store *store, const Slot *slot);
bool lookup_touch(Store *store, Key key, int64_t now, bool lease);
bool lookup_has_blob(Store *store, const StoreSpace *space, const Digest *digest);
bool lookup_touch_blob(Store *store, const StoreSpace *space, uint64_t tag, int64_t now,
                       bool lease);

// body.c
bool body_load(const StoreBody *body, size_t limit, Text *bytes);

// result.c
// Lists the blobs that a result names. If one of its trees is missing, so are that tree's members.
StoreOutcome result_list_blobs(Store *store, const StoreSpace *space, Str bytes, bool may_block,
                               Digests *blobs);
// Fails unless the blobs that a result names are all there.
StoreOutcome result_lease_blobs(Store *store, const StoreSpace *space, const StoreBody *body,
                                bool may_block, int64_t now);
bool result_validate(Str bytes, Error *error);
// Finds the Command of the Action whose digest is `key`.
bool result_find_command(Store *store, const StoreSpace *space, const Digest *key, Digest *command);
// Marks the Action and Command as used with their result, which names neither.
void result_touch_action(Store *store, const StoreSpace *space, const Record *result, int64_t now);

// conflict.c. Appends an output in which `result` differs from the one that it is to replace.
StoreOutcome conflict_find(Store *store, const StoreTarget *target, Str result, bool may_block,
                           Text *path);

// upload.c
StoreOutcome upload_whole(Store *store, StoreTarget target, Str bytes, Error *error);
// Checks a result that has all arrived, and lends it without storing it.
StoreOutcome upload_check_result(StoreUpload *upload, StoreTarget *target, Str *result,
                                 Error *error);

// The state, the tokens and the directories themselves.
enum { FIXED_BYTES = 128 << 10 };

static inline uint64_t room_used(const Store *store) {
    return store->state->packs.charged + store->index.bytes + FIXED_BYTES;
}

// room.c
StoreOutcome room_reserve(Store *store, uint64_t bytes, bool may_block, Error *error);
void room_release(Store *store, uint64_t bytes);
// Reports errno.
StoreOutcome room_write_failed(Store *store, Error *error);
uint64_t room_limit(const Store *store);
// What would fit if all else were evicted.
uint64_t room_largest_body(const Store *store);
void room_check_disk(Store *store);
// Evicts ahead of need, if the store is nearly full.
void room_make_ahead(Store *store);

// evict.c. The caller holds `evicting`.
// Evicts towards `goal` bytes in use, and returns whether it got as far as `enough`. If that is out
// of reach it evicts nothing, unless `partly`.
bool evict_until(Store *store, uint64_t goal, uint64_t enough, bool partly);
// Rewrites every pack that holds anything dead.
bool evict_scrub(Store *store);

// compact.c. Moves what is live out of a pack and removes it. The caller holds `evicting`.
bool compact(Store *store, const PackFile *pack);

// clock.c. The clock has been right since `corrected`.
void clock_mend_entries(Store *store, int64_t corrected);

// recover.c
bool recover(Store *store, bool trust_index, Error *error);

// background.c
bool background_start(Store *store, Error *error);
void background_stop(Store *store);

// store.c. The process that has the store open for writing, or 0.
int store_writer(const Store *store);

// stats.c
void stats_note_upstream_problem(Store *store, const char *message);
// Returns whether the store was used since the last call.
bool stats_sample(Store *store);

#endif
