// How one token's lookups under one prefix grew, so that a report can be of a period. A mark is
// kept for each busy hour of the last two days, each day of the last hundred, and each 30 days
// before that. A period is thus widened to begin with such a span.
#ifndef BZWHY_SERVE_TALLY_H
#define BZWHY_SERVE_TALLY_H

#include <jansson.h>

#include "bzwhy/base/vec.h"

// All that there had been by `time`, in milliseconds since 1970.
typedef struct {
    int64_t time;
    uint64_t hits, misses, evicted_misses;
} TallyMark;

// The oldest first. Zeroed, it is empty; free it with vec_close.
typedef VEC(TallyMark) Tally;

void tally_mark(Tally *tally, TallyMark now);

// What was added to `now` since that time.
TallyMark tally_since(const Tally *tally, TallyMark now, int64_t since);

json_t *tally_json(const Tally *tally);
void tally_restore(Tally *tally, const json_t *saved);

#endif
