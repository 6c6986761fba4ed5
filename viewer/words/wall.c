// Where the wall time went.
#include "wording.h"

static const char *say_phase(Phase phase) {
    return phase == PHASE_LOCK ? "waiting for the lock" : phase_name(phase);
}

// "startup 2.1s, analysis 3.0s", in the order in which a build goes through them.
static const char *say_phases(const Wording *w) {
    enum { LEAST_PART = 50 };
    const int64_t *millis = w->found->wall.phases, least = w->found->wall.millis / LEAST_PART;
    Text text = {0};
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (millis[phase] > least)
            text_printf(&text, "%s%s %s", text.size ? ", " : "", say_phase(phase),
                        units_duration(millis[phase]).text);
    return text_finish(&text, w->arena);
}

static const char *say_limit(const Wording *w) {
    const Wall *wall = &w->found->wall;
    Figure chain = units_duration(wall->chain_millis);
    if (wall->limit == LIMIT_CHAIN)
        return say(w,
                   " The limit was the longest chain of actions (%s): more cores would not help.",
                   chain.text);
    if (wall->limit == LIMIT_CORES)
        return say(w, " The limit was the number of cores, or --jobs: the longest chain took %s.",
                   chain.text);
    return "";
}

const char *say_wall(const Wording *w) {
    const Wall *wall = &w->found->wall;
    Figure all = units_duration(wall->millis);
    if (!wall->known)
        return NULL;
    if (!wall->divided)
        return say(w, "The build took %s.", all.text);
    return say(w, "The build %s %s: %s.%s", w->run->build.wall.millis.known ? "took" : "had taken",
               all.text, say_phases(w), say_limit(w));
}

void say_time_outside_actions(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const int64_t *millis = diagnosis->wall_millis;
    if (diagnosis->kind == CAUSE_SERVER || diagnosis->kind == CAUSE_ANALYSIS)
        return;
    if (millis[PHASE_STARTUP])
        say_detail(w, "It also meant a new server, and analysing everything: %s.",
                   units_duration(wall_sum(millis) - millis[PHASE_ACTIONS]).text);
    else if (millis[PHASE_ANALYSIS])
        say_detail(w, "It also dropped the analysis cache, which cost %s.",
                   units_duration(millis[PHASE_ANALYSIS]).text);
}
