// A large file in the making, in tmp/. It is charged as it grows, not for the size that a client
// announces, so a request that stalls has displaced nothing.
#ifndef BZWHY_STORE_SPOOL_H
#define BZWHY_STORE_SPOOL_H

#include "internal.h"

typedef struct Spool Spool;

// The body starts at `offset`, after room for the head.
Spool *spool_open(Store *store, size_t offset, bool compress);
StoreOutcome spool_write(Spool *spool, Str bytes, Error *error);

// Ends the body, and fills in what `record` says of it.
StoreOutcome spool_end(Spool *spool, Record *record, Error *error);
bool spool_load(const Spool *spool, Text *body);

// Writes the head and moves the file, with its charge, to large/. The caller is in a lane.
bool spool_commit(Spool *spool, const Record *record, uint64_t *place);
void spool_close(Spool *spool);

#endif
