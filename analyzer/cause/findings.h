// The parts of findings_collect.
#ifndef BZWHY_FINDINGS_H
#define BZWHY_FINDINGS_H

#include "bzwhy/base/map.h"
#include "inquiry.h"

typedef struct {
    Inquiry *inquiry;
    Map finding_by_hash;        // index + 1
    Indexes is_new;             // by spawn: unpaired, and known not to have existed before
    Indexes new_reader_by_path; // spawn + 1, for a source that only new spawns brought in
    Indexes source_by_object;   // of the compiles in earlier Runs; filled when first needed
} Collector;

// Returns the index of the finding, storing it if it is new.
uint32_t findings_intern(Collector *collector, CauseKind kind, Difference what, uint32_t spawn);

// Fills `is_new` and `new_reader_by_path`.
void novelty_judge(Collector *collector);

// Fills the inquiry's links.
void links_classify(Collector *collector);

#endif
