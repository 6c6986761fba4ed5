// What the evidence lets the report say of the build as a whole.
#include "evidence/evidence.h"

static Outcome decide(const Inquiry *inquiry) {
    const Run *after = inquiry->after;
    Number ran = after->build.spawns_run;
    bool from_entries = run_is_of_entries(after);
    if ((after->lacks & LACKS_SPAWNS) && !number_is(ran, 0))
        return OUTCOME_EVENTS_ONLY;
    if (evidence_is_one_key(inquiry))
        return OUTCOME_TWO_KEYS;
    if (from_entries && inquiry->before && !after->spawns.count)
        return OUTCOME_NO_MISSES;
    if (inquiry->explanation->reran.spawns)
        return OUTCOME_ACTIONS;
    const Diagnosis *first = inquiry->explanation->diagnoses.items;
    if (inquiry->explanation->diagnoses.count == 1 && first->reason == REASON_ANALYSIS_DROPPED &&
        !inquiry->explanation->cache_hits && ran.value <= 0)
        return OUTCOME_ANALYSIS_ONLY;
    if (!(after->lacks & LACKS_EVENTS) || number_is(ran, 0))
        return OUTCOME_ACTIONS;
    return ran.known ? OUTCOME_SAME_RESULTS : OUTCOME_SAME_ENTRIES;
}

void outcome_decide(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    explanation->outcome = decide(inquiry);
    if (explanation->outcome == OUTCOME_EVENTS_ONLY)
        explanation->reran.spawns = (uint32_t)inquiry->after->build.spawns_run.value;
}
