// Puts the costliest cause first, and drops those that cost nothing.
#include "inquiry.h"

typedef struct {
    Cause cause;
    uint32_t index;
} Ranked;

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    int order = cost_compare(a->cause.total, b->cause.total);
    return order ? order : COMPARE(a->index, b->index);
}

// The causes worth reporting: with --target, only those that reached it.
static uint64_t find_wanted(const Inquiry *inquiry) {
    const Report *report = inquiry->report;
    if (report->actions.count == 0)
        return UINT64_MAX;
    uint64_t wanted = 0;
    for (size_t i = 0; i < report->actions.count; i++)
        if (report->actions.items[i].reran &&
            (!report->target || report->actions.items[i].selected))
            wanted |= inquiry->reach[i].total;
    return wanted;
}

void causes_rank(Inquiry *inquiry) {
    Report *report = inquiry->report;
    inquiry_tally(inquiry);
    uint64_t wanted = find_wanted(inquiry);
    Ranked ranked[MOST_CAUSES];
    size_t count = report->causes.count;
    for (uint32_t i = 0; i < count; i++)
        ranked[i] = (Ranked){report->causes.items[i], i};
    qsort(ranked, count, sizeof *ranked, compare_ranked);

    // The others go to the end. They keep their bits, so that `sole` stays true under --target.
    uint32_t place_of[MOST_CAUSES];
    size_t kept = 0, last = count;
    for (size_t i = 0; i < count; i++) {
        bool keep = ranked[i].cause.title && (wanted >> ranked[i].index & 1);
        size_t place = keep ? kept++ : --last;
        place_of[ranked[i].index] = (uint32_t)place;
        report->causes.items[place] = ranked[i].cause;
    }
    vec_each (finding, &inquiry->findings)
        finding->cause = place_of[finding->cause];
    inquiry_tally(inquiry);
    while (report->causes.count > kept)
        cause_close(&vec_pop(&report->causes));
}
