#include "steps.h"

#include "../evidence/evidence.h"
#include "recall.h"

Timeline recall_timeline(const Inquiry *inquiry) {
    return (Timeline){inquiry->options->timeline, inquiry->options->timeline_count};
}

const Facts *recall_baseline(const Scope *scope) {
    const Run *run = scope->inquiry->report->actions.items[scope->spawns.items[0]].baseline_run;
    return run ? &run->facts : NULL;
}

const char *recall_name(Inquiry *inquiry, const Facts *facts) {
    const char *line = facts->values[FACT_COMMAND_LINE];
    size_t position = timeline_between(recall_timeline(inquiry), facts, NULL).count + 1;
    return line ? say(inquiry, "`bazel %s` (@%zu)", say_brief(inquiry, str(line), 60), position)
                : say(inquiry, "@%zu", position);
}

void recall_lead_with_last(const Scope *scope) {
    Strings *details = &scope->cause->details;
    const char *last = *vec_last(details);
    memmove(details->items + 1, details->items, (details->count - 1) * sizeof *details->items);
    details->items[0] = last;
}

static void warn_about_gaps(Inquiry *inquiry) {
    const Facts *oldest = &inquiry->after->facts;
    vec_each (action, &inquiry->report->actions)
        if (action->reran && action->baseline_run &&
            facts_run_number(&action->baseline_run->facts) < facts_run_number(oldest))
            oldest = &action->baseline_run->facts;
    Timeline between = timeline_between(recall_timeline(inquiry), oldest, &inquiry->after->facts);
    const Facts *gap = NULL;
    vec_each (facts, &between)
        gap = facts->values[FACT_SPAWNS_RUN] ? gap : facts;
    if (gap)
        inquiry_warn(inquiry, "gap",
                     "%s was not captured. What it ran is compared here with an older run.",
                     recall_name(inquiry, gap));
}

static bool is_recorded(const Inquiry *inquiry) {
    return inquiry->options->timeline_count && facts_run_number(&inquiry->after->facts);
}

static void sharpen(const Scope *scope, void *context) {
    (void)context;
    recall_param_file(scope);
    recall_repeated_option(scope);
    recall_upload(scope);
    if (!is_recorded(scope->inquiry))
        return;
    recall_overwriting(scope);
    recall_first_run(scope);
    recall_interruption(scope);
}

void history_steps(Inquiry *inquiry) {
    if (is_recorded(inquiry)) {
        recall_compiler(inquiry);
        recall_lost_outputs(inquiry);
        warn_about_gaps(inquiry);
    }
    each_cause(inquiry, sharpen, NULL);
}
