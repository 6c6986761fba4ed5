#include "bzwhy/model/build.h"

const char *variables_get(const Variables *variables, const char *name) {
    vec_each (variable, variables)
        if (strcmp(variable->name, name) == 0)
            return variable->value;
    return NULL;
}

bool variables_equal(const Variables *a, const Variables *b) {
    if (a->known != b->known || a->count != b->count)
        return false;
    vec_each (variable, a)
        if (!strings_equal(variable->value, variables_get(b, variable->name)))
            return false;
    return true;
}

const char *build_keep(Build *build, const char *string) {
    return string ? arena_strdup(&build->arena, string) : NULL;
}

void build_add_option(Build *build, Option option) {
    Option copy = {build_keep(build, option.name), build_keep(build, option.text),
                   build_keep(build, option.source), build_keep(build, option.section)};
    build->options.known = true;
    arena_push(&build->arena, &build->options, copy);
}

void build_add_variable(Build *build, Variables *list, Str name, Str value) {
    Variable copy = {arena_str(&build->arena, name), arena_str(&build->arena, value)};
    list->known = true;
    arena_push(&build->arena, list, copy);
}

void build_add_phase(Build *build, Phase phase, int64_t millis) {
    Spans *phases = &build->wall.phases;
    Span last = phases->count ? *vec_last(phases) : (Span){0};
    if (millis <= 0)
        return;
    if (phases->count && phase_parse(last.name) == phase)
        vec_last(phases)->millis += millis;
    else
        arena_push(&build->arena, phases,
                   (Span){phase_name(phase), last.start_millis + last.millis, millis});
}

bool build_is_command(const Build *build, const char *command) {
    return strings_equal(build->command, command);
}

// Without a profile, nothing says how much of the time that took.
static bool fetched_again(const Build *build) {
    vec_each (refetch, &build->refetches)
        if (refetch->trigger != TRIGGER_NOTHING)
            return build->wall.fetches.count
                       ? phases_millis(&build->wall.phases, PHASE_FETCH) >= NOTICEABLE_MILLIS
                       : build->wall.millis.value >= NOTICEABLE_MILLIS;
    return false;
}

bool build_lost_time(const Build *build) {
    const Spans *phases = &build->wall.phases, *fetches = &build->wall.fetches;
    return build->analysis_discarded || build->server.restart > RESTART_NONE ||
           fetched_again(build) ||
           (fetches->count && fetches->items->millis >= NOTICEABLE_MILLIS) ||
           phases_millis(phases, PHASE_LOCK) >= NOTICEABLE_MILLIS ||
           phases_millis(phases, PHASE_ANALYSIS) >= SLOW_MILLIS ||
           phases_millis(phases, PHASE_DOWNLOAD) >= SLOW_MILLIS;
}

bool build_same_targets(const Build *a, const Build *b) {
    for (size_t i = 0; a->targets.count == b->targets.count && i < a->targets.count; i++)
        if (strcmp(a->targets.items[i], b->targets.items[i]) != 0)
            return false;
    return a->targets.count == b->targets.count;
}

bool build_same_place(const Build *a, const Build *b) {
    return strings_equal(a->output_base, b->output_base) &&
           strings_equal(a->container.id, b->container.id);
}

void build_close(Build *build) {
    arena_close(&build->arena);
    *build = (Build){0};
}
