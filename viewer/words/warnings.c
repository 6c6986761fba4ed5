// Findings that cost no re-run. The kinds are part of the JSON report.
#include "reconstruction.h"
#include "wording.h"

static const char *say_other_output_base(const Wording *w) {
    const char *then = w->found->before->build.user, *now = w->run->build.user;
    return say(w,
               "The builds used different output bases%s, so the later could reuse nothing of the "
               "earlier.",
               strings_differ(then, now) ? say(w, " (users %s and %s)", then, now) : "");
}

static const char *say_owners(const Wording *w, const Indexes *actions) {
    Strings owners = {0};
    Indexes seen = {0};
    vec_each (index, actions) {
        const Spawn *spawn = &w->run->spawns.items[*index];
        if (!spawn->label || indexes_visit(&seen, spawn->label, true))
            arena_push(w->arena, &owners, say(w, "%.*s", STR_ARG(spawn_owner(w->run, spawn))));
    }
    vec_close(&seen);
    return say_list(w, owners, 2);
}

static const char *say_failures(const Wording *w, const Warning *warning) {
    bool stops = warning->kind == WARNING_FAILED_ACTIONS;
    return say(w, "%s failed (%s)%s.",
               units_of(warning->actions.count, stops ? "action" : "test run").text,
               say_owners(w, &warning->actions),
               stops ? ", so the build may have stopped early" : "");
}

static const char *say_retries(const Wording *w, const Warning *warning) {
    return say(w, "Flaky: %s failed, then passed on a retry. That wasted %s%s.",
               say_owners(w, &warning->actions), units_of(warning->cost.spawns, "attempt").text,
               w->found->timed ? say(w, " (%s)", units_duration(warning->cost.millis).text) : "");
}

static const char *say_unreproducible(const Wording *w, const BuildChanges *outputs) {
    Strings names = {0};
    vec_each (output, outputs)
        arena_push(w->arena, &names, path_short(str(output->name)).data);
    return say(w,
               "Not reproducible: %s. An older build wrote other bytes from the same command and "
               "inputs, so what reads them will miss every cache.",
               say_list(w, names, 3));
}

Notice say_warning(const Wording *w, const Warning *warning) {
    const Run *before = w->found->before, *after = w->run;
    switch (warning->kind) {
    case WARNING_OTHER_OUTPUT_BASE:
        return (Notice){"output_base", say_other_output_base(w)};
    case WARNING_MISSES_ONLY:
        return (Notice){
            "misses_only",
            say(w, "This is what missed the cache, in %s; hits leave no entry.", after->name)};
    case WARNING_STALE_RESULTS:
        return (Notice){
            "stale_hits",
            say(w,
                "Stale results: the compiler %s was replaced in place, but Bazel still uses "
                "%s of the old one. Run `bazel clean --expunge`%s.",
                warning->build->compiler.path, units_of(warning->count, "result").text,
                w->found->uses_cache && !after->build.own_cache ? ", and switch to an empty cache"
                                                                : "")};
    case WARNING_UNREPRODUCIBLE:
        return (Notice){"nondeterministic", say_unreproducible(w, &warning->changes)};
    case WARNING_CACHE_FAILED:
        return (Notice){"cache_failed", say_cache_failure(w, warning->build)};
    case WARNING_NATIVE_CODE:
        return (Notice){"native_code",
                        "This build compiles for its own CPU (`native`) and shares a remote cache, "
                        "which gives that code to other CPUs. Name the CPU instead."};
    case WARNING_RECONSTRUCTED:
        return (Notice){"reconstructed", say_reconstructed(w)};
    case WARNING_RUNNING:
        return (Notice){"running", say_running(w, warning)};
    case WARNING_GAP:
        return (Notice){
            "gap", say(w, "%s was not captured. What it ran is compared here with an older run.",
                       say_build(w, warning->build))};
    case WARNING_PARTIAL:
        return (Notice){"partial", say(w, "This report is partial: %s is incomplete (%s).",
                                       warning->run->name, warning->run->partial)};
    case WARNING_FAILED_ACTIONS:
    case WARNING_FAILED_TESTS:
        return (Notice){"failed", say_failures(w, warning)};
    case WARNING_FLAKY_TESTS:
        return (Notice){"flaky", say_retries(w, warning)};
    case WARNING_WRONG_ORDER:
        return (Notice){"order", say(w,
                                     "%s is older than %s, so the changes above may be the wrong "
                                     "way round. Give the older log first.",
                                     after->name, before->name)};
    default:
        return (Notice){"order",
                        say(w, "%s and %s are the same build.", before->name, after->name)};
    }
}
