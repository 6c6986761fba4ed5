// Chooses what a miss is compared with. Against the newest result for its outputs it may seem to
// have two reasons, of which one alone would have been a hit.
#ifndef BZWHY_READ_ENTRIES_CLOSEST_H
#define BZWHY_READ_ENTRIES_CLOSEST_H

#include "bzwhy/read/entry.h"
#include "entries_index.h"

// Of `newest` and the older results with its paths, the one that differs least from `entry`; of
// equals the newer. Results are indexes plus one, and 0 is none.
uint32_t entries_closest(const EntriesIndex *index, uint32_t newest, const Entry *entry);

#endif
