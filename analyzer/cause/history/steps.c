#include "steps.h"

#include "../evidence/evidence.h"
#include "recall.h"

static void warn_about_gaps(Inquiry *inquiry) {
    const Facts *now = &inquiry->after->facts;
    uint32_t oldest = UINT32_MAX;
    vec_each (action, &inquiry->report->actions)
        if (action->reran && action->baseline && action->baseline->run_number < oldest)
            oldest = action->baseline->run_number;
    Timeline past = timeline_between(recall_timeline(inquiry), NULL, now);
    const Facts *gap = NULL;
    vec_each (facts, &past)
        if (facts_run_number(facts) > oldest && !facts->values[FACT_SPAWNS_RUN])
            gap = facts;
    if (gap)
        inquiry_warn(inquiry, "gap",
                     "%s was not captured. What it ran is compared here with an older run.",
                     recall_name(inquiry, gap));
}

static void sharpen(const Scope *scope, void *context) {
    (void)context;
    recall_param_file(scope);
    recall_repeated_option(scope);
    recall_upload(scope);
    if (!recall_applies(scope->inquiry))
        return;
    recall_overwriting(scope);
    recall_first_run(scope);
    recall_bypass(scope);
    recall_interruption(scope);
    recall_carried_over(scope);
}

void history_steps(Inquiry *inquiry) {
    if (recall_applies(inquiry)) {
        recall_compiler(inquiry);
        recall_lost_outputs(inquiry);
        warn_about_gaps(inquiry);
    }
    each_cause(inquiry, sharpen, NULL);
}
