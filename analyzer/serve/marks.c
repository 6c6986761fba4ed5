#include "marks.h"

#define HOUR (INT64_C(60) * 60 * 1000)
#define DAY (24 * HOUR)

static bool share_span(int64_t earlier, int64_t later, int64_t now) {
    int64_t span = later > now - 2 * DAY ? HOUR : later > now - 100 * DAY ? DAY : 30 * DAY;
    return earlier / span == later / span;
}

void marks_add(UsageMarks *marks, UsageMark now) {
    UsageMark last = marks->count ? *vec_last(marks) : (UsageMark){0};
    if (now.hits == last.hits && now.misses == last.misses &&
        now.evicted_misses == last.evicted_misses)
        return;
    vec_push(marks, now);
    size_t kept = 0;
    vec_each (mark, marks)
        if (mark == vec_last(marks) || !share_span(mark->time, mark[1].time, now.time))
            marks->items[kept++] = *mark;
    marks->count = kept;
}

static uint64_t growth(uint64_t before, uint64_t after) {
    return after > before ? after - before : 0;
}

UsageMark marks_since(const UsageMarks *marks, UsageMark now, int64_t since) {
    UsageMark before = {0};
    vec_each (mark, marks)
        if (mark->time < since)
            before = *mark;
    return (UsageMark){now.time, growth(before.hits, now.hits), growth(before.misses, now.misses),
                       growth(before.evicted_misses, now.evicted_misses)};
}

json_t *marks_json(const UsageMarks *marks) {
    json_t *array = json_array();
    vec_each (mark, marks)
        json_array_append_new(array, json_pack("[I I I I]", (json_int_t)mark->time,
                                               (json_int_t)mark->hits, (json_int_t)mark->misses,
                                               (json_int_t)mark->evicted_misses));
    return array;
}

void marks_restore(UsageMarks *marks, const json_t *saved) {
    json_int_t time, hits, misses, evicted;
    size_t index;
    json_t *each;
    json_array_foreach(saved, index, each) {
        if (json_unpack(each, "[I I I I]", &time, &hits, &misses, &evicted) == 0)
            vec_push(marks, (UsageMark){time, hits, misses, evicted});
    }
}
