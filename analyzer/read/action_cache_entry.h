// The value of one entry in an action cache, in each format that we know.
#ifndef BZWHY_READ_ACTION_CACHE_ENTRY_H
#define BZWHY_READ_ACTION_CACHE_ENTRY_H

#include "bzwhy/base/map.h"
#include "bzwhy/read/action_cache.h"

typedef struct {
    ActionCache *cache;
    uint8_t *roles;      // for each string
    Map stretch_by_hash; // + 1
    Indexes strings, stretches;
} EntryDecoder;

// NULL for one that we do not know.
const ActionCacheFormat *action_cache_format(uint64_t number);

// The cache's strings must all be loaded.
void entry_decoder_init(EntryDecoder *decoder, ActionCache *cache);
void entry_decoder_close(EntryDecoder *decoder);

// Fills in an entry that has its `output`. False if it is corrupt.
bool entry_decoder_unpack(EntryDecoder *decoder, Str bytes, ActionCacheEntry *entry);

#endif
