// The caches in which to look for an action key, or for the bytes of an output: disk caches and
// stores of our own. A zeroed Caches is empty.
#ifndef BZWHY_READ_CACHES_H
#define BZWHY_READ_CACHES_H

#include "bzwhy/read/entries.h"

typedef struct {
    EntrySource source;
    void (*close)(EntrySource *source); // or NULL
} OpenCache;

typedef struct {
    VEC(OpenCache) open;
    bool tried_default; // the store of `bzwhy serve` is opened only when it is needed
    Arena arena;
} Caches;

bool caches_detect(const char *directory);

// Sets `*source`, if that is not NULL.
bool caches_add(Caches *caches, const char *directory, EntrySource *source, Error *error);
void caches_close(Caches *caches);

// Whether an operand is a key, and not the name of a file.
bool caches_is_key(const char *operand, Str *key);

// The first cache that has a result or a blob under `key`.
bool caches_find(Caches *caches, Str key, EntrySource *source, Error *error);

// Has the shape of Contents.load, for a `Caches *`.
bool caches_load(void *context, Str digest, size_t limit, Text *bytes);

#endif
