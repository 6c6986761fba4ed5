// The cache on disk: action results and blobs, each under a prefix. This header opens a store and
// reads it, which any number of processes may do whether or not its server runs. One process at a
// time may write; see store_serve.h. A Store may be shared between threads.
//
// analyzer/store/internal.h has the design and the on-disk format.
#ifndef BZWHY_STORE_STORE_H
#define BZWHY_STORE_STORE_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

enum { STORE_PREFIX_LIMIT = 255 };

typedef struct Store Store;

typedef struct {
    uint8_t bytes[32];
} Digest;

// Returned by value, like Figure.
typedef struct {
    char text[65];
} DigestHex;

// Takes exactly 64 lower-case hex digits.
bool digest_parse(Str hex, Digest *digest);
DigestHex digest_hex(const Digest *digest);
Digest digest_of(Str bytes); // SHA-256

static inline bool digest_equal(const Digest *a, const Digest *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

// False unless it is a plain file that can be read.
bool digest_of_file(const char *path, Digest *digest);

// A prefix is the path of a --remote_cache URL without slashes at its ends, such as "" or "ci/arm".
// Returns `path` in that form, or false if it is too long or has a segment that is empty, "." or
// "..", or a character that a URL cannot carry.
bool store_prefix_parse(Str path, Str *prefix);
// The same for what a user typed.
bool store_prefix_check(const char *path, Str *prefix, Error *error);

// Whether `prefix` is `outer` or lies below it. Everything lies below "".
bool store_prefix_within(Str prefix, Str outer);

// The last segment of the prefix that holds another's published builds; see team/entry.h.
#define STORE_BUILDS ".builds"

static inline bool store_prefix_holds_builds(Str prefix) {
    return str_is(prefix, STORE_BUILDS) || str_ends(prefix, "/" STORE_BUILDS);
}

// Whose builds such a prefix holds.
static inline Str store_prefix_of_builds(Str prefix) {
    size_t size = prefix.size - strlen(STORE_BUILDS);
    return (Str){prefix.data, size - (size > 0)};
}

// Where `bzwhy serve` keeps its store unless told otherwise.
char *store_default_directory(Arena *arena, Error *error);
bool store_exists(const char *directory);

// Makes `directory` if it is missing. Fails if it holds files but no store.
bool store_check_directory(const char *directory, Error *error);

// Opens a store for reading. Reading does not count as use, so it saves nothing from eviction.
Store *store_open(const char *directory, Error *error);
void store_close(Store *store);

// These append the first `limit` bytes at most, and return false if the entry is absent or damaged.
// A SHA-256 blob is found whichever prefix uploaded it; `prefix` finds those of BLAKE3 builds.
bool store_load_blob(Store *store, Str prefix, const Digest *digest, size_t limit, Text *bytes);
bool store_load_result(Store *store, Str prefix, const Digest *key, size_t limit, Text *bytes);

typedef enum {
    STORE_NEVER_STORED, // or purged, or evicted so long ago that the store has forgotten
    STORE_HELD,
    STORE_EVICTED,
    STORE_STORED_AGAIN, // held now, after an upload that eviction had made necessary
} StorePresence;

static inline bool presence_is_held(StorePresence presence) {
    return presence == STORE_HELD || presence == STORE_STORED_AGAIN;
}

static inline bool presence_was_evicted(StorePresence presence) {
    return presence == STORE_EVICTED || presence == STORE_STORED_AGAIN;
}

// What became of the result for an action key.
StorePresence store_presence(Store *store, Str prefix, const Digest *key);

// Times are microseconds since 1970.
typedef struct {
    Digest key;
    Str prefix;
    int64_t stored, used;
    int64_t build;     // when the build that uploaded it first connected; 0 if it came another way
    bool stored_again; // see STORE_STORED_AGAIN
    bool fetched;      // from the upstream, so no build here missed it
} StoreResult;

// Visits every result in no particular order. What `result` points to lasts only for the call.
void store_each_result(Store *store, void (*visit)(void *context, const StoreResult *result),
                       void *context);

#endif
