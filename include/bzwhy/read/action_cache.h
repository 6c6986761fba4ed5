// Bazel's local action cache, <output base>/action_cache: for each action, hashes of what it was
// last run with. The format is private to Bazel, so only known versions are read: 12 to 17 (Bazel
// 0.24 to 8) and 23 (Bazel 9). Nothing is ever written.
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

enum { ACTION_CACHE_MERGED_FORMAT = 23 };

typedef struct {
    uint32_t output; // string
    Str command;     // hex; empty for bookkeeping, and in the merged format
    Str env;         // empty if the action inherits no variable
    Str files;       // of inputs and outputs; in the merged format, of everything
    List discovered; // strings: the headers that a compile really included
} ActionCacheEntry;

typedef struct {
    int format;
    const char *partial; // why entries may be missing, or NULL
    VEC(Str) strings;
    VEC(ActionCacheEntry) entries;
    Text files[4];
    Arena arena;
} ActionCache;

bool action_cache_detect(const char *directory);

// Whether a file that begins with `start` is one of the files in such a directory.
bool action_cache_detect_part(Str start);

// Close it whether or not this succeeds.
bool action_cache_open(ActionCache *cache, const char *directory, Error *error);
void action_cache_close(ActionCache *cache);

// Adds the entries that stand for real work to a fresh `run`.
void action_cache_to_run(const ActionCache *cache, Run *run);

// Where a spawn of the last of `logs` is in no earlier one, gives it the reason why its entry
// differs between two such Runs.
void action_cache_state_misses(const Run *before, const Run *after, Run *logs, size_t count);

#endif
