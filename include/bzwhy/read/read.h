// From a user's operands to Runs. What an operand is comes from its content, never its name.
//
// An operand is one build's execution log, build events, --explain file, action cache or disk
// cache, or a directory that holds several of those. The best source that the builds have in
// common gives the spawns, and the others sharpen them.
#ifndef BZWHY_READ_READ_H
#define BZWHY_READ_READ_H

#include "bzwhy/model/run.h"
#include "bzwhy/read/caches.h"
#include "bzwhy/read/stream.h"

// Reads one operand into `run`, fresh from run_init. `progress` may be NULL.
bool read_run(const char *path, Run *run, Progress *progress, Error *error);

// Whether the file is evidence, or part of a cache, or in a form that could hide either. No report
// is.
bool evidence_may_be_at(const char *path);

typedef struct {
    const char *const *operands; // oldest first; these may also be action keys
    size_t count;
    const char *cache; // where to look up keys and outputs first, or NULL
    Progress *progress;
} EvidenceRequest;

typedef struct {
    VEC(Run) runs; // one for each operand, except that a cache on its own gives two
    Caches caches; // every cache that the operands lead to
} Evidence;

// Close it whether or not this succeeds.
bool evidence_open(Evidence *evidence, EvidenceRequest request, Pool *pool, Error *error);
void evidence_close(Evidence *evidence);

#endif
