// Bazel does not compile a file again for a header that it does not include, so that compile's last
// run keeps the old header, and seems to have changed with it when it next runs for another reason.
//
// Logs are told apart by their order. A baseline's layers have none, so here the timeline decides:
// the change was passed over if it had been seen by the time these targets were last up to date.
// After an edit that was undone, or a build of other targets only, it had not.
#include "../past.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

// By path: the last recorded build to read the file, and the digest that it found.
typedef struct {
    Indexes run_numbers, digests;
} Sightings;

static void raise_to(uint32_t *number, uint32_t least) {
    *number = *number > least ? *number : least;
}

static void sight_files(Sightings *sightings, const Run *layer, List files, uint32_t run_number) {
    vec_each (index, &files) {
        const File *file = &layer->files.items[*index];
        uint32_t *last = indexes_at(&sightings->run_numbers, file->path);
        if (run_number <= *last)
            continue;
        *last = run_number;
        *indexes_at(&sightings->digests, file->path) = file->digest;
    }
}

// Runfiles are left out: Bazel passes over no change to them.
static void sight_layer(Sightings *sightings, const Run *layer) {
    uint32_t *last_read = memory_alloc(layer->sets.count, sizeof *last_read);
    vec_each (spawn, &layer->spawns)
        raise_to(&last_read[spawn->inputs], spawn->run_number);
    for (size_t i = layer->sets.count; i-- > 1;) {
        vec_each (member, &layer->sets.items[i].sets)
            raise_to(&last_read[*member], last_read[i]);
        sight_files(sightings, layer, layer->sets.items[i].files, last_read[i]);
    }
    free(last_read);
}

// Another platform may move the outputs or not, which only the spawns show.
static bool shares_directory(const Run *a, const Run *b) {
    Str directory = spawns_directory(a);
    return changes_no_directory(&a->build, &b->build) ||
           (directory.size && str_equal(directory, spawns_directory(b)));
}

// `in_directory` leaves out the builds whose outputs went elsewhere than AFTER's.
static Sightings sightings_find(const Diff *diff, bool in_directory) {
    Sightings sightings = {0};
    for (const Run *run = diff->runs; run < diff->after; run++)
        if (build_same_place(&run->build, &diff->after->build) &&
            (!in_directory || shares_directory(run, diff->after)))
            sight_layer(&sightings, run);
    return sightings;
}

static void sightings_close(Sightings *sightings) {
    vec_close(&sightings->run_numbers);
    vec_close(&sightings->digests);
}

static bool was_seen_by(Sightings *sightings, const InputChange *change, uint32_t run_number) {
    uint32_t seen_in = *indexes_at(&sightings->run_numbers, change->path);
    return seen_in && seen_in <= run_number && change->before != ABSENT &&
           *indexes_at(&sightings->digests, change->path) != change->before;
}

// `known`, or else a later build that left the targets up to date where `run` wrote.
static const Build *find_up_to_date(const Inquiry *inquiry, const Run *run, const Build *known) {
    const Build *found = past_last_success(inquiry, &run->build, changes_no_directory);
    return !known || (found && found->number > known->number) ? found : known;
}

static void mark_inputs(Collector *collector) {
    const Inquiry *inquiry = collector->inquiry;
    const Build *last_here = NULL;
    bool any_elsewhere = false;
    for (const Run *run = inquiry->diff->runs; run <= inquiry->after; run++)
        if (shares_directory(run, inquiry->after))
            last_here = find_up_to_date(inquiry, run, last_here);
        else
            any_elsewhere = true;
    Sightings anywhere = sightings_find(inquiry->diff, false);
    // A later build in another mode reads the file too, which hides when it was first seen here.
    Sightings here = any_elsewhere ? sightings_find(inquiry->diff, true) : (Sightings){0};
    const Run *baseline = NULL;
    uint32_t up_to_date = 0;
    bool lost = false, stayed = false;
    vec_each (change, &inquiry->diff->changes) {
        if (change->baseline_run != baseline) {
            baseline = change->baseline_run;
            const Build *last = find_up_to_date(inquiry, baseline, last_here);
            up_to_date = last ? last->number : 0;
            lost = last && past_loss(inquiry, last);
            stayed = shares_directory(baseline, inquiry->after);
        }
        bool stale = was_seen_by(&anywhere, change, up_to_date) ||
                     (stayed && was_seen_by(&here, change, up_to_date));
        // The loss is reason enough, except to a cache, whose keys cover every input.
        bool ignored = lost && !inquiry->explanation->uses_cache && !change->passed_on;
        collector->freshness[change - inquiry->diff->changes.items] =
            !stale    ? CHANGE_IS_FRESH
            : ignored ? CHANGE_IS_BESIDE_THE_POINT
                      : CHANGE_WAS_PASSED_OVER;
    }
    sightings_close(&anywhere);
    sightings_close(&here);
}

static void index_variables(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    for (const Run *run = diff->runs + 1; run < diff->after; run++)
        vec_each (spawn, &run->spawns)
            vec_each (pair, &spawn->env)
                *map_slot(&collector->run_by_variable, map_pair(pair->name, pair->value)) =
                    (uint32_t)(run - diff->runs) + 1;
}

void passed_over_find(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    index_variables(collector);
    if (past_is_known(collector->inquiry)) {
        mark_inputs(collector);
        return;
    }
    for (size_t i = 0; i < diff->changes.count; i++)
        if (diff->changes.items[i].stale)
            collector->freshness[i] = CHANGE_WAS_PASSED_OVER;
}

// To Bazel a test's result holds whatever --test_timeout says, and although it was once not to be
// kept. Only a cache minds either.
static bool is_idle_setting(const Inquiry *inquiry, const Action *action, const Difference *what) {
    const Run *before = action->baseline_run;
    if (inquiry->explanation->uses_cache || !spawn_is_test(inquiry->after, action->spawn))
        return false;
    if (str_is(run_str(before, what->name), "cacheable"))
        return action->spawn->remote_cacheable;
    return str_is(run_str(before, what->name), "timeout") &&
           (options_find(&before->build.options, "test_timeout") ||
            options_find(&inquiry->after->build.options, "test_timeout"));
}

static bool same_rule(EnvRule a, EnvRule b) {
    return a.kind == b.kind && strings_equal(a.value, b.value);
}

// The number of the last build that left the targets up to date with the variable as it is now.
static uint32_t find_settled(const Inquiry *inquiry, Audience audience, const char *name) {
    const Build *now = &inquiry->after->build;
    EnvRule rule = environment_rule(now, audience, name);
    for (Timeline past = past_builds(inquiry); past.count;) {
        const Build *build = &past.items[--past.count];
        if (past_settled_targets(inquiry, build) && changes_no_directory(build, now) &&
            same_rule(environment_rule(build, audience, name), rule))
            return build->number;
    }
    return 0;
}

// In logs, a link's baseline can lack a variable that later builds have long had.
static bool later_log_has(const Collector *collector, const Action *action,
                          const Difference *what) {
    const Inquiry *inquiry = collector->inquiry;
    return !environment_inherits_by_default(run_text(inquiry->after, what->name)) &&
           map_get(&collector->run_by_variable, map_pair(what->name, what->after)) >
               (uint32_t)(action->baseline_run - inquiry->diff->runs) + 1;
}

// Nor does Bazel link again for another --action_env. It never passes over the shell's value.
static bool variable_was_passed_over(Collector *collector, const Action *action,
                                     const Difference *what) {
    const Inquiry *inquiry = collector->inquiry;
    if (!(spawn_type(inquiry->after, action->spawn)->traits & ACTION_IGNORES_FIXED_ENV))
        return false;
    if (!past_is_known(inquiry))
        return later_log_has(collector, action, what);
    Audience audience = spawn_audience(inquiry->after, action->spawn);
    const char *name = run_text(inquiry->after, what->name);
    EnvRule before = environment_rule(past_baseline(inquiry, action), audience, name);
    EnvRule after = environment_rule(&inquiry->after->build, audience, name);
    if (before.kind == ENV_INHERITED || after.kind == ENV_INHERITED || same_rule(before, after))
        return false;
    uint32_t *settled = map_slot(&collector->settled_by_variable, map_pair(audience, what->name));
    if (!*settled)
        *settled = find_settled(inquiry, audience, name) + 1;
    return action->baseline->run_number < *settled - 1 || later_log_has(collector, action, what);
}

bool passed_over_difference(Collector *collector, uint32_t spawn, const Difference *what) {
    const Action *action = &collector->inquiry->actions[spawn];
    if (what->kind == DIFFERENCE_ENV)
        return variable_was_passed_over(collector, action, what);
    return what->kind == DIFFERENCE_SETTING && is_idle_setting(collector->inquiry, action, what);
}
