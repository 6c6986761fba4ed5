// Which files a compile really read. A log lists every header that it might have, and Bazel runs it
// again only for those that it did. They are in the action cache of the output base, and in the .d
// file beside the object.
#ifndef BZWHY_READ_INCLUDES_H
#define BZWHY_READ_INCLUDES_H

#include "bzwhy/base/parallel.h"
#include "bzwhy/read/action_cache.h"

// Nothing is read until it is needed. Start with the first two fields set.
typedef struct {
    const char *output_base;
    const Pool *pool; // that of the Runs
    Task opening;
    bool loaded;
    const char *execroot;
    ActionCache cache;
    Indexes entry_by_output; // + 1, by Id
} Includes;

// Starts to read the action cache on another core, for a caller who knows that it will be needed.
void includes_prefetch(Includes *includes);

// Whether Bazel tells from a .d file which of the spawn's inputs count.
bool includes_are_discovered(const Run *run, const Spawn *spawn);

// False if they are not known. Otherwise `groups` are numbers for includes_group.
bool includes_find(Includes *includes, const Run *run, const Spawn *spawn, List *groups);

// Compiles share groups of paths. A path that is not in the pool is 0.
static inline List includes_group(const Includes *includes, uint32_t group) {
    return includes->cache.stretches.items[group];
}

void includes_close(Includes *includes);

#endif
