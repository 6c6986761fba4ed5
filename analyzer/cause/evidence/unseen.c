// Work that build events count and no spawn shows: a dropped analysis cache, actions that left no
// trace in the action cache, or a whole build of which there are only the events.
#include "bzwhy/base/units.h"
#include "evidence.h"

// Causes are never more than MOST_CAUSES here: there are no spawns, and at most four of these.
static Scope add_suspect(Inquiry *inquiry, CauseKind kind) {
    return (Scope){.inquiry = inquiry, .cause = inquiry_add_cause(inquiry, kind)};
}

static void add_options(Inquiry *inquiry) {
    OptionChanges changes = option_changes_find(inquiry->before, inquiry->after);
    size_t kept = 0;
    vec_each (change, &changes)
        if (option_can_matter(option_change_either(*change)))
            changes.items[kept++] = *change;
    changes.count = kept;
    if (kept) {
        Scope scope = add_suspect(inquiry, CAUSE_FLAG);
        options_title(&scope, &changes);
        options_say_origins(&scope, inquiry->before, &changes);
        options_say_fix(&scope, inquiry->before, &changes);
    }
    vec_close(&changes);
}

static void add_suspects(Inquiry *inquiry) {
    const Run *before = inquiry->before, *after = inquiry->after;
    Scope scope;
    if (fact_differs(before, after, FACT_BAZEL_VERSION)) {
        scope = add_suspect(inquiry, CAUSE_BAZEL_VERSION);
        version_describe(&scope, before);
    }
    if (fact_differs(before, after, FACT_OUTPUT_BASE)) {
        scope = add_suspect(inquiry, CAUSE_OUTPUT_BASE);
        output_base_describe(&scope, before);
    }
    add_options(inquiry);
    scope = add_suspect(inquiry, CAUSE_UNKNOWN);
    if (inherited_describe(&scope, before) || inquiry->report->causes.count > 1)
        return;
    scope.cause->subject = after->name;
    scope.cause->title = before && before->facts.has_options
                             ? "No option or variable explains it: probably files changed"
                             : "Nothing earlier to compare with";
    say_record_logs(&scope);
}

void events_alone_step(Inquiry *inquiry) {
    Report *report = inquiry->report;
    int64_t ran = fact_number(inquiry->after, FACT_SPAWNS_RUN);
    if (!(inquiry->after->lacks & LACKS_SPAWNS) || ran == 0)
        return;
    add_suspects(inquiry);
    report->reran.spawns = ran > 0 ? (uint32_t)ran : 0;
    report->verdict =
        say(inquiry, "%s. Build events show what changed, but not which actions that affected.",
            ran > 0 ? say(inquiry, "%s ran", units_of(ran, "action").text)
                    : "How many actions ran is unknown");
}

static void say_analysis(Inquiry *inquiry, const char *reason) {
    const Run *after = inquiry->after;
    int64_t millis = fact_number(after, FACT_ANALYSIS_MILLIS);
    const char *cost =
        millis > 0 ? say(inquiry, ", which cost %s", units_duration(millis).text) : "";
    Strings names = {0};
    OptionChanges changes = option_changes_find(inquiry->before, after);
    vec_each (change, &changes)
        if (strstr(reason, say(inquiry, "--%s", option_change_either(*change)->name)))
            vec_push(&names, option_change_either(*change)->text);
    vec_close(&changes);
    const char *which = names.count ? say(inquiry, " (%s)", say_list(inquiry, &names, 3)) : "";
    inquiry_warn(inquiry, "analysis_discarded",
                 "%s%s, so Bazel analysed every target again%s. Put the option on a `build` line "
                 "of .bazelrc, or give the other workflow its own --output_base.",
                 say_brief(inquiry, str(reason), 120), which, cost);
    if (!inquiry->report->target)
        inquiry->report->verdict = "No action ran again: only the analysis cache was dropped.";
}

void unseen_work_step(Inquiry *inquiry) {
    Report *report = inquiry->report;
    const Run *after = inquiry->after;
    const char *discarded = after->facts.values[FACT_ANALYSIS_DISCARDED];
    int64_t ran = fact_number(after, FACT_SPAWNS_RUN);
    bool snapshot = after->lacks & LACKS_EVENTS;
    if (report->reran.spawns || report->verdict)
        return;
    if (discarded && ran <= 0) {
        say_analysis(inquiry, discarded);
    } else if (snapshot && ran > 0) {
        report->verdict =
            say(inquiry,
                "Bazel ran %s, yet no entry of the action cache changed: probably outputs had been "
                "deleted, and were built again to the same result.",
                units_of(ran, "action").text);
    } else if (snapshot && ran < 0) {
        report->verdict = "No entry of the action cache changed. Either nothing ran, or deleted "
                          "outputs were built again to the same result.";
    }
}
