// A Fleet in words.

#include "bzwhy/viewer/team.h"
#include "wording.h"

enum { MACHINES_NAMED = 4 };

const char *trend_name(Trend trend) {
    static const char *const names[] = {"once", "rising", "steady", "falling", "stopped"};
    return names[trend];
}

static const char *say_when(const Wording *w, const Abstract *build) {
    return say(w, "%s (%s)", units_moment(build->finished).text,
               *build->name ? say(w, "%s %.8s", build->name, build->id) : build->id);
}

static void word_cause(Wording *w, const FleetCause *cause, const Fleet *fleet) {
    Strings machines = {0};
    vec_each (machine, &cause->machines)
        if (*machine->name)
            arena_push(w->arena, &machines,
                       say(w, "%s (%s)", machine->name, say_cost(w, machine->cost).text));
    say_detail(w, "%s in %s of %s%s%s.", units_of(cause->cost.spawns, "action").text,
               units_count(cause->builds).text, units_of(fleet->builds, "build").text,
               machines.count ? ", on " : "",
               machines.count ? say_list(w, machines, MACHINES_NAMED) : "");
    if (cause->trend == TREND_ONCE)
        say_detail(w, "Seen on %s.", say_when(w, cause->first));
    else
        say_detail(w, "First on %s, last on %s. Trend: %s.", say_when(w, cause->first),
                   say_when(w, cause->last), trend_name(cause->trend));
}

// Eviction frees room ahead of need, and a size is better typed round.
static const char *say_size_option(const Wording *w, uint64_t bytes) {
    bytes += bytes / 8;
    int shift = bytes > UINT64_C(4) << 30 ? 30 : 20;
    return say(w, "--max-size %llu%c", (unsigned long long)(bytes >> shift) + 1,
               shift == 30 ? 'G' : 'M');
}

static const char *say_eviction(const Wording *w, const Fleet *fleet) {
    const CacheUse *cache = &fleet->cache;
    if (!cache->evicted_misses)
        return NULL;
    const char *cost = fleet->evicted.spawns
                           ? say(w, ", and cost these builds %s", say_cost(w, fleet->evicted).text)
                           : "";
    const char *remedy =
        cache->needed_size <= cache->max_size
            ? ""
            : say(w, " %s would have avoided that; the limit is %s.",
                  say_size_option(w, cache->needed_size), units_bytes(cache->max_size).text);
    return say(w, "Eviction caused %s miss%s%s.%s", units_count(cache->evicted_misses).text,
               cache->evicted_misses == 1 ? "" : "es", cost, remedy);
}

static const char *say_totals(const Wording *w, const Fleet *fleet) {
    if (!fleet->builds)
        return "No build was published in this time. Set BZWHY_PUBLISH=ci where CI runs `bzwhy "
               "bazel`.";
    const char *builds = say(w, "%s ran %s%s, and had %s.", units_of(fleet->builds, "build").text,
                             units_of(fleet->ran.spawns, "action").text,
                             w->found->timed ? say(w, " in %s", say_cost(w, fleet->ran).text) : "",
                             units_of(fleet->hits, "cache hit").text);
    return fleet->causes.count ? say(w, "%s %s of that was avoidable, from %s.", builds,
                                     say_cost(w, fleet->avoidable).text,
                                     units_of(fleet->causes.count, "cause").text)
                               : say(w, "%s None of that was avoidable.", builds);
}

void fleet_report_init(FleetReport *report, const Fleet *fleet) {
    *report = (FleetReport){.fleet = fleet,
                            .totals = {.timed = fleet->ran.millis > 0, .reran = fleet->avoidable},
                            .report.found = &report->totals};
    Wording w = {.arena = &report->report.arena, .found = &report->totals};
    report->report.verdict = say_totals(&w, fleet);
    report->eviction = say_eviction(&w, fleet);
    vec_each (cause, &fleet->causes) {
        const AbstractCause *worst = cause->worst;
        Diagnosis total = {
            .kind = worst->kind, .fingerprint = worst->fingerprint, .cost.total = cause->cost};
        arena_push(
            w.arena, &report->report.causes,
            (Cause){.diagnosis = arena_copy(w.arena, &total, sizeof total),
                    .subject = worst->subject,
                    .title = worst->title,
                    .fix = {.text = *worst->fix ? worst->fix : NULL, .bazelrc = worst->bazelrc}});
        w.cause = vec_last(&report->report.causes);
        word_cause(&w, cause, fleet);
    }
}

void fleet_report_close(FleetReport *report) {
    report_close(&report->report);
}
