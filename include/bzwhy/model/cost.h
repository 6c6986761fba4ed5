// What work cost, and the kinds of cause that it is put down to.
#ifndef BZWHY_MODEL_COST_H
#define BZWHY_MODEL_COST_H

#include <stdint.h>

#include "bzwhy/base/str.h"
#include "bzwhy/base/vec.h"

// Spawns that ran, and their time. Cache hits cost nothing.
typedef struct {
    uint32_t spawns;
    int64_t millis;
} Cost;

// The count stops at its largest value, which a team's totals can reach.
static inline void cost_include(Cost *sum, Cost cost) {
    sum->spawns = sum->spawns > UINT32_MAX - cost.spawns ? UINT32_MAX : sum->spawns + cost.spawns;
    sum->millis += cost.millis;
}

// Costlier first: by time, then by count.
static inline int cost_compare(Cost a, Cost b) {
    return a.millis != b.millis ? COMPARE(b.millis, a.millis) : COMPARE(b.spawns, a.spawns);
}

typedef enum {
    CAUSE_FLAG,
    CAUSE_ENV,
    CAUSE_SOURCE,
    CAUSE_TOOLCHAIN,
    CAUSE_CONFIGURATION,
    CAUSE_PLATFORM,
    CAUSE_PARAM_FILE,
    CAUSE_STAMP,
    CAUSE_GENERATED,
    CAUSE_NEW_TARGET,
    CAUSE_NOT_CACHEABLE,
    CAUSE_NONDETERMINISTIC,
    CAUSE_SAME_KEY,
    CAUSE_NO_BASELINE,
    CAUSE_OUTPUT_BASE,
    CAUSE_BAZEL_VERSION,
    CAUSE_EVICTED,
    CAUSE_INPUTS,
    CAUSE_UNKNOWN,
    CAUSE_REPOSITORY,
    CAUSE_ANALYSIS,
    CAUSE_SERVER,
    CAUSE_DOWNLOAD,
    CAUSE_DEPENDENCY,
    CAUSE_KIND_COUNT
} CauseKind;

// The stable name that JSON, --fail-on and the history use.
const char *cause_kind_name(CauseKind kind);
bool cause_kind_parse(Str name, CauseKind *kind);

// Whether nothing changed, and only the earlier result was not at hand.
static inline bool cause_is_lost_result(CauseKind kind) {
    return kind == CAUSE_SAME_KEY || kind == CAUSE_NOT_CACHEABLE || kind == CAUSE_EVICTED ||
           kind == CAUSE_OUTPUT_BASE;
}

// Whether the work had not been seen before.
static inline bool cause_is_first_run(CauseKind kind) {
    return kind == CAUSE_NEW_TARGET || kind == CAUSE_NO_BASELINE;
}

#endif
