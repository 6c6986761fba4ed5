// How one token's lookups under one prefix grew, so that a report can be of a period. A mark is
// kept for each busy hour of the last two days, each day of the last hundred, and each 30 days
// before that. A period is thus widened to begin with such a span.
#ifndef BZWHY_SERVE_MARKS_H
#define BZWHY_SERVE_MARKS_H

#include <jansson.h>

#include "bzwhy/base/vec.h"

// All that there had been by `time`, in milliseconds since 1970.
typedef struct {
    int64_t time;
    uint64_t hits, misses, evicted_misses;
} UsageMark;

// The oldest first. Zeroed, it is empty; free it with vec_close.
typedef VEC(UsageMark) UsageMarks;

void marks_add(UsageMarks *marks, UsageMark now);

// What was added to `now` since that time.
UsageMark marks_since(const UsageMarks *marks, UsageMark now, int64_t since);

json_t *marks_json(const UsageMarks *marks);
void marks_restore(UsageMarks *marks, const json_t *saved);

#endif
