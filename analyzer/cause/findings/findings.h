// The parts of findings_collect, which collect.c puts in order.
#ifndef BZWHY_CAUSE_FINDINGS_FINDINGS_H
#define BZWHY_CAUSE_FINDINGS_FINDINGS_H

#include "../inquiry.h"
#include "bzwhy/base/map.h"

// Whether Bazel had passed over a change already, when its action was last up to date.
typedef enum {
    CHANGE_IS_FRESH,
    CHANGE_WAS_PASSED_OVER,
    CHANGE_IS_BESIDE_THE_POINT, // and the action would have run anyway
} Freshness;

typedef struct {
    Inquiry *inquiry;
    Map finding_by_hash;        // index + 1
    Freshness *freshness;       // by input change
    bool *env_was_passed_over;  // by spawn
    Indexes is_new;             // by spawn: unpaired, and known not to have existed before
    Indexes new_reader_by_path; // spawn + 1, for a source that only new spawns brought in
    Indexes source_by_object;   // of the compiles in earlier Runs; filled when first needed
} Collector;

// finding_table.c. Returns the index of the finding, storing it if it is new.
uint32_t findings_intern(Collector *collector, CauseKind kind, Difference what, uint32_t spawn);

// passed_over.c. Fills `freshness` and `env_was_passed_over`.
void passed_over_find(Collector *collector);

// new_spawns.c. Fills `is_new` and `new_reader_by_path`.
void new_spawns_find(Collector *collector);

// input_findings.c. Fills the inquiry's links.
void input_findings_collect(Collector *collector);

// spawn_findings.c. Fills the inquiry's blames and order.
void spawn_findings_collect(Collector *collector);

// inferred_links.c. For evidence that does not record who reads what.
void inferred_links_follow(Inquiry *inquiry);

// history_findings.c. What changed about a spawn's surroundings, which no spawn shows.
void history_findings_collect(Collector *collector);

#endif
