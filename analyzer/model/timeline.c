#include "bzwhy/model/timeline.h"

#include <string.h>

uint32_t facts_run_number(const Facts *facts) {
    const char *number = facts->values[FACT_RUN_NUMBER];
    return number ? (uint32_t)strtoul(number, NULL, 10) : 0;
}

bool facts_value_is(const Facts *facts, Fact fact, const char *value) {
    return facts->values[fact] && strcmp(facts->values[fact], value) == 0;
}

bool facts_agree(const Facts *a, const Facts *b, Fact fact) {
    return b->values[fact] ? facts_value_is(a, fact, b->values[fact]) : !a->values[fact];
}

bool facts_same_place(const Facts *a, const Facts *b) {
    return facts_agree(a, b, FACT_OUTPUT_BASE) && facts_agree(a, b, FACT_CONTAINER);
}

const Facts *timeline_find(Timeline timeline, uint32_t run_number) {
    vec_each (facts, &timeline)
        if (facts_run_number(facts) == run_number)
            return facts;
    return NULL;
}

Timeline timeline_between(Timeline timeline, const Facts *from, const Facts *to) {
    uint32_t first = from ? facts_run_number(from) : 0;
    uint32_t last = to ? facts_run_number(to) : UINT32_MAX;
    while (timeline.count && facts_run_number(timeline.items) <= first)
        timeline.items++, timeline.count--;
    while (timeline.count && facts_run_number(&timeline.items[timeline.count - 1]) > last)
        timeline.count--;
    return timeline;
}

const Facts *timeline_find_loss(Timeline timeline, const Facts *from, const Facts *to) {
    const Facts *loss = NULL;
    timeline = timeline_between(timeline, from, to);
    vec_each (facts, &timeline)
        if (facts_same_place(facts, to) && facts->values[FACT_OUTPUT_BASE_STATE] &&
            !facts_value_is(facts, FACT_OUTPUT_BASE_STATE, "kept"))
            loss = facts;
    return loss;
}
