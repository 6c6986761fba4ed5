#include "bzwhy/model/timeline.h"

const Build *timeline_find(Timeline timeline, uint32_t number) {
    vec_each (build, &timeline)
        if (build->number == number)
            return build;
    return NULL;
}

Timeline timeline_between(Timeline timeline, const Build *from, const Build *to) {
    while (from && timeline.count && timeline.items->number <= from->number)
        timeline.items++, timeline.count--;
    while (to && timeline.count && vec_last(&timeline)->number > to->number)
        timeline.count--;
    return timeline;
}

const Build *timeline_find_loss(Timeline timeline, const Build *from, const Build *to) {
    const Build *loss = NULL;
    timeline = timeline_between(timeline, from, to->number ? to : NULL);
    vec_each (build, &timeline)
        if ((build->base_state == BASE_CLEANED || build->base_state == BASE_MISSING) &&
            build_same_place(build, to))
            loss = build;
    return loss;
}
