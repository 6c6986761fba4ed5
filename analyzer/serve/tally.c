#include "tally.h"

#define HOUR (INT64_C(60) * 60 * 1000)
#define DAY (24 * HOUR)

static bool share_span(int64_t earlier, int64_t later, int64_t now) {
    int64_t span = later > now - 2 * DAY ? HOUR : later > now - 100 * DAY ? DAY : 30 * DAY;
    return earlier / span == later / span;
}

void tally_mark(Tally *tally, TallyMark now) {
    TallyMark last = tally->count ? *vec_last(tally) : (TallyMark){0};
    if (now.hits == last.hits && now.misses == last.misses &&
        now.evicted_misses == last.evicted_misses)
        return;
    vec_push(tally, now);
    size_t kept = 0;
    vec_each (mark, tally)
        if (mark == vec_last(tally) || !share_span(mark->time, mark[1].time, now.time))
            tally->items[kept++] = *mark;
    tally->count = kept;
}

static uint64_t growth(uint64_t before, uint64_t after) {
    return after > before ? after - before : 0;
}

TallyMark tally_since(const Tally *tally, TallyMark now, int64_t since) {
    TallyMark before = {0};
    vec_each (mark, tally)
        if (mark->time < since)
            before = *mark;
    return (TallyMark){now.time, growth(before.hits, now.hits), growth(before.misses, now.misses),
                       growth(before.evicted_misses, now.evicted_misses)};
}

json_t *tally_json(const Tally *tally) {
    json_t *marks = json_array();
    vec_each (mark, tally)
        json_array_append_new(marks, json_pack("[I I I I]", (json_int_t)mark->time,
                                               (json_int_t)mark->hits, (json_int_t)mark->misses,
                                               (json_int_t)mark->evicted_misses));
    return marks;
}

void tally_restore(Tally *tally, const json_t *saved) {
    json_int_t time, hits, misses, evicted;
    size_t index;
    json_t *each;
    json_array_foreach(saved, index, each) {
        if (json_unpack(each, "[I I I I]", &time, &hits, &misses, &evicted) == 0)
            vec_push(tally, (TallyMark){time, hits, misses, evicted});
    }
}
