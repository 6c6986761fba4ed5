// Puts the delays among the ranked diagnoses. That comes last, as up to then a diagnosis has the
// index of its group.
#include "wall.h"

static int64_t weight(const Explanation *explanation, const Diagnosis *diagnosis) {
    int64_t wall = wall_sum(diagnosis->wall_millis), own = diagnosis->cost.total.millis;
    return explanation->wall.known || wall > own ? wall : own;
}

static void renumber(Explanation *explanation, uint32_t from) {
    vec_each (diagnosis, &explanation->diagnoses)
        diagnosis->overlap += diagnosis->overlap >= from;
    vec_each (action, &explanation->actions)
        vec_each (cause, &action->causes)
            *cause += *cause >= from;
}

void delays_insert(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    bool comparable = explanation->wall.known || explanation->timed;
    for (size_t i = 0; !explanation->target && i < inquiry->delays.count; i++) {
        const Diagnosis *delay = &inquiry->delays.items[i];
        size_t count = explanation->diagnoses.count, at = 0;
        while (at < count &&
               (!comparable || weight(explanation, &explanation->diagnoses.items[at]) >=
                                   weight(explanation, delay)))
            at++;
        renumber(explanation, (uint32_t)at);
        arena_push(inquiry->arena, &explanation->diagnoses, *delay);
        Diagnosis *place = explanation->diagnoses.items + at;
        memmove(place + 1, place, (count - at) * sizeof *place);
        *place = *delay;
    }
}
