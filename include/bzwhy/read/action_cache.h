// Bazel's local action cache, <output base>/action_cache: for each action, hashes of what it was
// last run with. The format is private to Bazel, so only known versions are read.
// Nothing is ever written.
//
// It is two maps, of strings and of entries. Each is a main file and a journal of later changes:
//
//     file    i64 magic, i64 version, records to the end; all integers are big-endian
//     record  0xfe, key, then 1 and a value, or 0 for a deletion
//     string  key: i32 length and bytes; value: i32 id
//     entry   key: i32 id of its first output; value: i32 length and bytes
#ifndef BZWHY_READ_ACTION_CACHE_H
#define BZWHY_READ_ACTION_CACHE_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/model/run.h"

typedef struct {
    int number;
    int oldest_bazel, newest_bazel; // as in Run
    bool merged;                    // one hash covers the command, variables and files
    bool marks_pruning;             // a flag comes before the discovered inputs
} ActionCacheFormat;

// Hashes are only ever compared, and their first 64 bits do for that. 0 where there is none.
typedef struct {
    uint32_t output;  // string
    bool deleted;     // only while loading
    uint64_t command; // none for bookkeeping, and in a merged format
    uint64_t env;     // none if the action inherits no variable
    uint64_t files;   // of inputs and outputs; in a merged format, of everything
    List discovered;  // stretches: the headers that a compile really included
} ActionCacheEntry;

typedef struct {
    const ActionCacheFormat *format;
    const char *partial; // why entries may be missing, or NULL
    VEC(Str) strings;
    VEC(ActionCacheEntry) entries;
    // Lists of strings. Compiles include the same headers in the same order, and share these.
    VEC(List) stretches;
    Arena arena;
} ActionCache;

bool action_cache_detect(const char *directory);

// Whether the directory holds one of a format that we cannot read.
bool action_cache_is_unknown(const char *directory);

// Whether a file that begins with `start` is one of the files in such a directory.
bool action_cache_detect_part(Str start);

// Close it whether or not this succeeds.
bool action_cache_open(ActionCache *cache, const char *directory, Error *error);
void action_cache_close(ActionCache *cache);

// Adds the entries that stand for real work to a fresh `run`.
bool action_cache_read(const char *directory, Run *run, Error *error);

// Where a spawn of the last of `logs` is in no earlier one, gives it the reason why its entry
// differs between two such Runs.
void action_cache_state_misses(const Run *before, const Run *after, Run *logs, size_t count);

#endif
