// The first line of a report.
#include "wording.h"

// An alias, a macro or an aspect gives its actions another label, mostly in the same package.
static const char *say_why_unmatched(const Wording *w) {
    TargetPattern package = spawn_filter_parse(w->found->target, w->arena).pattern;
    package.name = NULL;
    vec_each (action, &w->found->actions)
        if (package.package && action->reran &&
            target_pattern_matches(&package, spawn_label(w->run, action->spawn)))
            return say(w, "it did not run, or is logged under another label, such as %.*s.",
                       STR_ARG(spawn_owner(w->run, action->spawn)));
    return "it was up to date, or not part of this build.";
}

static const char *say_target_verdict(const Wording *w) {
    const Explanation *found = w->found;
    size_t selected = 0, reran = 0;
    vec_each (action, &found->actions) {
        selected += action->selected;
        reran += action->selected && action->reran;
    }
    if (selected == 0)
        return say(w, "No action in %s matches %s: %s", w->run->name, found->target,
                   say_why_unmatched(w));
    if (reran == 0)
        return say(w, "Nothing ran again for %s: %s came from the cache.", found->target,
                   units_of(selected, "action").text);
    return say(w, "%s: %s of its %s ran again. %s, with costs for the whole build.", found->target,
               units_count(reran).text, units_of(selected, "action").text,
               units_of(found->diagnoses.count, "cause").text);
}

static bool any_ran_before(const Explanation *found) {
    vec_each (diagnosis, &found->diagnoses)
        if (!cause_is_first_run(diagnosis->kind) && diagnosis->cost.total.spawns)
            return true;
    return false;
}

static const char *say_actions(const Wording *w) {
    const Explanation *found = w->found;
    Figure all = units_of(found->actions.count, "action");
    if (found->target)
        return say_target_verdict(w);
    if (found->reran.spawns == 0 && found->diagnoses.count)
        return say(w, "No action %s%s, but time went elsewhere. %s.",
                   w->run->partial ? "is known to have run" : "ran",
                   found->cache_hits
                       ? say(w, " (%s came from the cache)", units_count(found->cache_hits).text)
                       : "",
                   units_of(found->diagnoses.count, "cause").text);
    if (found->actions.count == 0)
        return w->run->partial ? "No action could be read."
                               : "Nothing ran: everything was up to date.";
    if (found->reran.spawns == 0)
        return say(w, "Nothing ran again: %s %s.", all.text,
                   found->cache_hits ? "came from the cache" : "did not change");
    const char *time =
        found->timed ? say(w, ", %s of action time", units_duration(found->reran.millis).text) : "";
    const char *part = found->reran.spawns < found->actions.count
                           ? say(w, "%s of ", units_count(found->reran.spawns).text)
                           : "";
    return say(w, "%s%s ran%s%s. %s.", part, all.text, any_ran_before(found) ? " again" : "", time,
               units_of(found->diagnoses.count, "cause").text);
}

const char *say_verdict(const Wording *w) {
    Number ran = w->run->build.spawns_run;
    switch (w->found->outcome) {
    case OUTCOME_TWO_KEYS:
        return say(w, "How the two keys for %s differ, as far as the cache knows:",
                   say_brief(w, spawn_subject(w->run, w->run->spawns.items), 70));
    case OUTCOME_NO_MISSES:
        return "No new result was stored: nothing missed the cache.";
    case OUTCOME_EVENTS_ONLY:
        return say(w, "%s. The evidence shows what changed, but not which actions that affected.",
                   ran.known ? say(w, "%s ran", units_of(ran.value, "action").text)
                             : "How many actions ran is unknown");
    case OUTCOME_ANALYSIS_ONLY:
        return w->found->target ? say_target_verdict(w)
                                : "No action ran again: only the analysis cache was dropped.";
    case OUTCOME_SAME_RESULTS:
        return say(
            w,
            "Bazel ran %s, yet no entry of the action cache changed: probably outputs had been "
            "deleted, and were built again to the same result.",
            units_of(ran.value, "action").text);
    case OUTCOME_SAME_ENTRIES:
        return "No entry of the action cache changed. Either nothing ran, or deleted outputs were "
               "built again to the same result.";
    default:
        return say_actions(w);
    }
}
