// Entries of a remote or disk cache, as Runs. Bazel stores each result with its Action and Command,
// so a cache knows every command, variable and output, but of the inputs only one digest. It keeps
// old entries beside new ones for the same outputs, and so holds its own baseline.
#ifndef BZWHY_READ_ENTRIES_H
#define BZWHY_READ_ENTRIES_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

typedef enum { ENTRY_RESULT, ENTRY_BLOB } EntryKind; // under /ac/ and /cas/

typedef struct {
    const char *key;       // lower-case hex
    int64_t stored_micros; // since 1970; used where the result does not say when it ran
    bool evicted;          // the cache had held this key before, and dropped it
    int64_t build;         // equal for the results of one build; 0 if unknown
} EntryListing;

typedef VEC(EntryListing) EntryListings;

// A cache: a --disk_cache, or one prefix of our own store.
typedef struct {
    const char *name;
    // Appends every result, in any order. Keys go into `arena`.
    bool (*list)(void *context, Arena *arena, EntryListings *listings, Error *error);
    // Appends `limit` bytes at most. False if the cache lacks the entry; may be if it is larger.
    // After `list`, several threads may call it at once.
    bool (*load)(void *context, EntryKind kind, Str hash, size_t limit, Text *bytes);
    void *context;
} EntrySource;

// In all of these, `before` and `after` are fresh from run_init. Every spawn of `after` missed the
// cache and ran. `before` gets, for each, the closest older entry for the same outputs.

// `after` is what ran from `since_millis` on. With 0 it is the most recent build, whose start is
// inferred from pauses and from outputs that were built twice.
bool entries_read_latest(const EntrySource *cache, int64_t since_millis, Run *before, Run *after,
                         Error *error);

// `after` is what `newer` holds and `older` lacks, or holds with other outputs.
bool entries_read_pair(const EntrySource *older, const EntrySource *newer, Run *before, Run *after,
                       Error *error);

// The one action with this key.
bool entries_read_key(const EntrySource *cache, Str key, Run *run, Error *error);

#endif
