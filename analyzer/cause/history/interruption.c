// Work that an interrupted build left undone, and work that no recorded build has done before.
#include "bzwhy/base/map.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option_reach.h"
#include "recall.h"

void recall_first_run(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    if (cause->kind != CAUSE_NO_BASELINE)
        return;
    cause->title =
        say(inquiry, "First recorded run of %s", units_of(cause->total.spawns, "action").text);
    recall_drop_detail(scope, "A log holds only");
    cause->fix.text = "None needed: the next time they run, there is this run to compare with.";
}

// The last build here that ran anything or was stopped, if it was stopped.
static const Facts *find_interrupted(const Inquiry *inquiry) {
    const Facts *now = &inquiry->after->facts;
    Timeline past = timeline_between(recall_timeline(inquiry), NULL, now);
    const Facts *found = NULL;
    vec_each (facts, &past) {
        if (!facts_same_place(facts, now) || facts_run_number(facts) == facts_run_number(now))
            continue;
        if (facts_value_is(facts, FACT_EXIT_CODE, "8"))
            found = facts;
        else if (facts_value_is(facts, FACT_COMMAND, "clean") ||
                 (!facts_value_is(facts, FACT_SPAWNS_RUN, "0") &&
                  facts_agree(facts, now, FACT_TARGETS)))
            found = NULL;
    }
    return found;
}

// Whether the interrupted build already had the files that the cause is about.
static bool had_files(const Scope *scope, const Facts *interrupted) {
    const Inquiry *inquiry = scope->inquiry;
    Map edits = {0};
    vec_each (finding, &scope->findings)
        *map_slot(&edits, map_pair((*finding)->what.name, (*finding)->what.after)) = 1;
    bool had = false;
    for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++)
        if (facts_run_number(&run->facts) >= facts_run_number(interrupted))
            vec_each (file, &run->files)
                had |= map_get(&edits, map_pair(file->path, file->digest)) != 0;
    map_close(&edits);
    return had;
}

void recall_interruption(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Facts *now = &inquiry->after->facts;
    const Facts *interrupted = find_interrupted(inquiry);
    if (!interrupted)
        return;
    const char *name = recall_name(inquiry, interrupted);
    bool resumes =
        options_are_equivalent(interrupted, now) && facts_agree(interrupted, now, FACT_TARGETS);
    bool unpaired = cause->kind == CAUSE_NO_BASELINE || cause->kind == CAUSE_NEW_TARGET;
    bool unchanged = recall_is_unchanged(scope);
    if (unchanged || (unpaired && resumes)) {
        inquiry_reset_cause(cause, cause->kind);
        cause->subject = "interrupted build";
        cause->title = "Finishing an interrupted build";
        say_detail(scope,
                   unchanged ? "%s was interrupted after it had deleted their outputs."
                             : "%s was interrupted before they were done.",
                   name);
        cause->fix.text = "None needed: this is work that it left undone.";
    } else if (resumes && (cause->kind != CAUSE_SOURCE || had_files(scope, interrupted))) {
        say_detail(scope, "This is finishing an interrupted build: %s did not get to them.", name);
        say_last_first(scope);
    }
}
