#include "profile_phases.h"

// Actions and downloads take turns thousands of times. Within a slice of the whole, each phase's
// moments are put together, which keeps the list short and the totals exact.
enum { SLICES = 24 };

typedef struct {
    Build *build;
    int64_t millis[PHASE_COUNT];
    Phase order[PHASE_COUNT];
    size_t count;
    int64_t start_millis, end_millis;
} Slice;

void transitions_add(Transitions *transitions, Activity activity, Interval interval, int32_t step) {
    if (interval.end <= interval.start)
        return;
    vec_push(transitions, (Transition){interval.start, activity, step});
    vec_push(transitions, (Transition){interval.end, activity, -step});
}

static int compare_times(const void *a, const void *b) {
    return COMPARE(((const Transition *)a)->time, ((const Transition *)b)->time);
}

static Phase leading_phase(const int32_t *going_on) {
    static const Phase phases[ACTIVITY_COUNT] = {
        [ACTIVITY_LOCK] = PHASE_LOCK,
        [ACTIVITY_STARTUP] = PHASE_STARTUP,
        [ACTIVITY_ACTION] = PHASE_ACTIONS,
        [ACTIVITY_FETCH] = PHASE_FETCH,
        [ACTIVITY_DOWNLOAD] = PHASE_DOWNLOAD,
        [ACTIVITY_MERGED_ACTIONS] = PHASE_ACTIONS,
        [ACTIVITY_MERGED_HITS] = PHASE_DOWNLOAD,
        [ACTIVITY_ANALYSIS] = PHASE_ANALYSIS,
    };
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        if (going_on[activity] > 0)
            return phases[activity];
    return PHASE_OTHER;
}

static void close_slice(Slice *slice) {
    for (size_t i = 0; i < slice->count; i++)
        build_add_phase(slice->build, slice->order[i], slice->millis[slice->order[i]]);
    *slice =
        (Slice){slice->build, .start_millis = slice->end_millis, .end_millis = slice->end_millis};
}

static void extend_slice(Slice *slice, Phase phase, int64_t end_millis, int64_t longest) {
    if (end_millis <= slice->end_millis)
        return;
    if (end_millis - slice->start_millis > longest)
        close_slice(slice);
    if (!slice->millis[phase])
        slice->order[slice->count++] = phase;
    slice->millis[phase] += end_millis - slice->end_millis;
    slice->end_millis = end_millis;
}

void transitions_to_phases(Transitions *transitions, Interval whole, Build *build) {
    int64_t millis = (whole.end - whole.start) / 1000;
    int32_t going_on[ACTIVITY_COUNT] = {0};
    Slice slice = {.build = build};
    vec_sort(transitions, compare_times);
    vec_each (each, transitions) {
        int64_t at = (each->time - whole.start) / 1000;
        extend_slice(&slice, leading_phase(going_on), at < millis ? at : millis, millis / SLICES);
        going_on[each->activity] += each->step;
    }
    extend_slice(&slice, PHASE_OTHER, millis, millis / SLICES);
    close_slice(&slice);
}
