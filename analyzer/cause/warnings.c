// Findings that cost no re-run.
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/rules/purpose.h"
#include "bzwhy/rules/spawn.h"
#include "evidence/evidence.h"
#include "past.h"
#include "running.h"

static void warn(Inquiry *inquiry, Warning warning) {
    arena_push(inquiry->arena, &inquiry->explanation->warnings, warning);
}

static void warn_about_output_base(Inquiry *inquiry) {
    const Explanation *explanation = inquiry->explanation;
    const Run *after = inquiry->after;
    bool blamed = false;
    vec_each (diagnosis, &explanation->diagnoses)
        blamed |= diagnosis->kind == CAUSE_OUTPUT_BASE;
    // In a history, the Run before AFTER need not be the previous build.
    if (!blamed && (explanation->reran.spawns || after->build.spawns_run.value > 0) &&
        !explanation->uses_cache && !(after->lacks & LACKS_SPAWNS) && !past_is_known(inquiry) &&
        inquiry->before &&
        strings_differ(inquiry->before->build.output_base, after->build.output_base))
        warn(inquiry, (Warning){.kind = WARNING_OTHER_OUTPUT_BASE});
}

// The state that the user is in: that of this build, or of the last to follow it without running
// anything, since such a build is never the one that is explained.
static const Build *find_present(const Inquiry *inquiry) {
    const Build *present = &inquiry->after->build;
    Timeline later = timeline_between(inquiry->options->timeline, present, NULL);
    for (size_t i = 0; i < later.count && number_is(later.items[i].spawns_run, 0); i++)
        if (build_same_place(&later.items[i], present) &&
            !build_is_command(&later.items[i], "clean"))
            present = &later.items[i];
    return present;
}

static uint32_t count_stale_results(const Inquiry *inquiry, const Build *present) {
    const Run *after = inquiry->after;
    // After a clean, a build that ran nothing has either taken them from a cache or not needed
    // them.
    if (!inquiry->explanation->uses_cache &&
        timeline_find_loss(inquiry->options->timeline, &after->build, present))
        return 0;
    uint32_t stale = 0;
    vec_each (action, &inquiry->explanation->actions) {
        // Our own cache gives only what this compiler made.
        bool is_fresh = action->reran || after->build.own_cache;
        const Run *built = is_fresh || !action->baseline_run ? after : action->baseline_run;
        stale += compiler_was_replaced(&built->build, present) &&
                 spawn_runs_compiler(after, action->spawn);
    }
    for (const Run *run = inquiry->diff->runs; run < after; run++) {
        if (!compiler_was_replaced(&run->build, present) ||
            !build_same_place(&run->build, present) || past_loss(inquiry, &run->build))
            continue;
        vec_each (spawn, &run->spawns)
            stale += spawn_runs_compiler(run, spawn) &&
                     diff_producer(inquiry->diff, spawn_main_output(run, spawn)) == ABSENT;
    }
    return stale;
}

static void warn_about_history(Inquiry *inquiry) {
    const Build *present = find_present(inquiry), *gap = NULL;
    uint32_t stale = count_stale_results(inquiry, present), oldest = UINT32_MAX;
    if (stale)
        warn(inquiry, (Warning){.kind = WARNING_STALE_RESULTS, .build = present, .count = stale});
    vec_each (action, &inquiry->explanation->actions)
        if (action->reran && action->baseline && action->baseline->run_number < oldest)
            oldest = action->baseline->run_number;
    Timeline past = past_builds(inquiry);
    vec_each (build, &past)
        gap = build->number > oldest && !build->spawns_run.known ? build : gap;
    if (gap)
        warn(inquiry, (Warning){.kind = WARNING_GAP, .build = gap});
}

static void warn_about_failures(Inquiry *inquiry) {
    const Run *run = inquiry->after;
    Warning failed = {.kind = WARNING_FAILED_TESTS}, flaky = {.kind = WARNING_FLAKY_TESTS};
    Indexes attempt_before = {0}, made_good = {0};
    retries_find(run, &attempt_before);
    for (size_t i = run->spawns.count; i-- > 0;) {
        const Spawn *spawn = &run->spawns.items[i];
        uint32_t earlier = *indexes_at(&attempt_before, i);
        if (earlier && (!spawn_failed(spawn) || *indexes_at(&made_good, i)))
            *indexes_at(&made_good, earlier - 1) = true;
    }
    for (uint32_t i = 0; i < run->spawns.count; i++) {
        const Spawn *spawn = &run->spawns.items[i];
        Warning *warning = *indexes_at(&made_good, i) ? &flaky : &failed;
        if (!spawn_failed(spawn))
            continue;
        arena_push(inquiry->arena, &warning->actions, i);
        cost_add(&warning->cost, spawn);
        // Bazel carries on after a test fails.
        if (!spawn_is_test(run, spawn))
            failed.kind = WARNING_FAILED_ACTIONS;
    }
    if (failed.actions.count)
        warn(inquiry, failed);
    if (flaky.actions.count)
        warn(inquiry, flaky);
    vec_close(&attempt_before);
    vec_close(&made_good);
}

// 0 if no spawn ran at a known time. A cache hit has the time of the original run.
static int64_t first_start(const Run *run) {
    vec_each (spawn, &run->spawns)
        if (spawn->start_millis && !spawn->cache_hit)
            return spawn->start_millis;
    return 0;
}

static void warn_about_order(Inquiry *inquiry) {
    const Run *before = inquiry->before, *after = inquiry->after;
    int64_t start = first_start(after);
    if (!before || inquiry->options->timeline.count || after->chosen_baselines.count || !start ||
        !inquiry->explanation->reran.spawns)
        return;
    if (start < first_start(before))
        warn(inquiry, (Warning){.kind = WARNING_WRONG_ORDER});
    else if (start == first_start(before) && before->spawns.count == after->spawns.count)
        warn(inquiry, (Warning){.kind = WARNING_SAME_BUILD});
}

static void warn_about_outputs(Inquiry *inquiry) {
    BuildChanges outputs = unreproducible_find(inquiry);
    if (outputs.count)
        warn(inquiry, (Warning){.kind = WARNING_UNREPRODUCIBLE, .changes = outputs});
}

static bool shares_native_code(const Build *build) {
    if (!cache_options_find(&build->options, "remote_cache remote_executor"))
        return false;
    vec_each (option, &build->options)
        if (purpose_of_option(option) == PURPOSE_THIS_MACHINE)
            return true;
    return false;
}

static void warn_about_cache(Inquiry *inquiry) {
    const Build *build = &inquiry->after->build;
    bool told = false;
    vec_each (diagnosis, &inquiry->explanation->diagnoses)
        told |= diagnosis_note(diagnosis, NOTE_CACHE_WARNING) != NULL;
    if (build->cache_warning && !told)
        warn(inquiry, (Warning){.kind = WARNING_CACHE_FAILED, .build = build});
    if (shares_native_code(build))
        warn(inquiry, (Warning){.kind = WARNING_NATIVE_CODE});
}

void warnings_collect(Inquiry *inquiry) {
    const Explanation *explanation = inquiry->explanation;
    const Run *after = inquiry->after;
    if (after->running)
        warn(inquiry, running_warn(inquiry));
    if ((after->lacks & LACKS_DIGESTS) && explanation->reran.spawns)
        warn(inquiry, (Warning){.kind = WARNING_RECONSTRUCTED});
    warn_about_output_base(inquiry);
    if (inquiry->before && run_is_of_entries(after) && explanation->outcome == OUTCOME_ACTIONS)
        warn(inquiry, (Warning){.kind = WARNING_MISSES_ONLY});
    if (past_is_known(inquiry))
        warn_about_history(inquiry);
    for (const Run *run = explanation->runs; run <= after; run++)
        if (run->partial)
            warn(inquiry, (Warning){.kind = WARNING_PARTIAL, .run = run});
    warn_about_outputs(inquiry);
    warn_about_cache(inquiry);
    warn_about_failures(inquiry);
    warn_about_order(inquiry);
}
