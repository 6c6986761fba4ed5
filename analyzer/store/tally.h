// The operations behind bzwhy/manage.h.
#ifndef BZWHY_STORE_TALLY_H
#define BZWHY_STORE_TALLY_H

#include "internal.h"

typedef struct {
    uint64_t results, blobs, bytes; // checked, removed or imported
    uint64_t damaged;               // removed by verify, or passed over by import
    uint64_t incomplete;            // results that name a missing blob
    uint64_t blake3;                // entries imported from BLAKE3 builds
} Tally;

void manage_verify(Store *store, Tally *tally);

// Removes what lies within `prefix` and was last used before `before`, leased or not.
bool manage_purge(Store *store, Str prefix, int64_t before, Tally *tally, Error *error);
bool manage_import(Store *store, const char *from, Str prefix, Tally *tally, Error *error);

#endif
