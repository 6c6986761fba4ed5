#include "past.h"

#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/target_pattern.h"
#include "bzwhy/rules/file_roles.h"

bool past_is_known(const Inquiry *inquiry) {
    return inquiry->options->timeline.count && inquiry->after->build.number;
}

Timeline past_builds(const Inquiry *inquiry) {
    return timeline_between(inquiry->options->timeline, NULL, &inquiry->after->build);
}

const BuildChanges *past_changes(Inquiry *inquiry, const Run *before) {
    static const BuildChanges none;
    if (!before)
        return &none;
    BuildChanges **known = &inquiry->changes_by_run[before - inquiry->diff->runs];
    if (!*known) {
        BuildChanges changes =
            changes_between(&before->build, &inquiry->after->build, inquiry->arena);
        *known = arena_copy(inquiry->arena, &changes, sizeof changes);
    }
    return *known;
}

const Build *past_baseline(const Inquiry *inquiry, const Action *action) {
    if (!action->baseline)
        return NULL;
    const Build *own = timeline_find(inquiry->options->timeline, action->baseline->run_number);
    return own ? own : &action->baseline_run->build;
}

// `bazel run` leaves no status.
static bool succeeded(const Build *build) {
    Number status = build->exit_code;
    return !status.known || status.value == 0 || status.value == BAZEL_TESTS_FAILED;
}

bool past_settled_targets(const Inquiry *inquiry, const Build *build) {
    const Build *now = &inquiry->after->build;
    return build->number != now->number && build_same_place(build, now) && succeeded(build) &&
           !options_run_nothing(&build->options) &&
           target_patterns_cover(&build->targets, "", &now->targets, "");
}

const Build *past_last_success(const Inquiry *inquiry, const Build *then,
                               bool (*same)(const Build *, const Build *)) {
    for (Timeline past = past_builds(inquiry); past.count;) {
        const Build *build = &past.items[--past.count];
        if (past_settled_targets(inquiry, build) && same(build, then))
            return build;
    }
    return NULL;
}

const Build *past_loss(const Inquiry *inquiry, const Build *then) {
    const Build *now = &inquiry->after->build;
    return build_same_place(then, now) ? timeline_find_loss(inquiry->options->timeline, then, now)
                                       : NULL;
}

bool past_kept_for(const Inquiry *inquiry, const Build *then, int64_t millis) {
    const Build *now = &inquiry->after->build;
    return build_same_place(then, now) && !past_loss(inquiry, then) && then->start_seconds.known &&
           now->start_seconds.known &&
           now->start_seconds.value - then->start_seconds.value >=
               millis / 1000 + (millis % 1000 > 0);
}

uint32_t past_switches(const Inquiry *inquiry, const Build *then,
                       bool (*same)(const Build *, const Build *)) {
    const Build *now = &inquiry->after->build, *last = NULL;
    Timeline past = past_builds(inquiry);
    uint32_t switches = 0;
    vec_each (build, &past) {
        if (!build_same_place(build, now) || build_is_command(build, "clean"))
            continue;
        const Build *side = same(build, now) ? now : same(build, then) ? then : last;
        switches += last && side != last;
        last = side;
    }
    return switches;
}

bool compiler_was_replaced(const Build *then, const Build *now) {
    return strings_equal(then->compiler.path, now->compiler.path) &&
           strings_differ(then->compiler.identity, now->compiler.identity);
}

bool spawn_runs_compiler(const Run *run, const Spawn *spawn) {
    return spawn->args.count &&
           strings_equal(run->build.compiler.path, run_text(run, spawn->args.items[0]));
}

bool finding_shows_replacement(const Inquiry *inquiry, const Finding *finding) {
    const Run *after = inquiry->after;
    const Action *action = &inquiry->actions[finding->spawn];
    if (!action->baseline_run ||
        !compiler_was_replaced(&action->baseline_run->build, &after->build))
        return false;
    if (finding->what.kind == DIFFERENCE_OUTPUT)
        return spawn_runs_compiler(after, action->spawn);
    return finding->what.kind == DIFFERENCE_INPUT &&
           repository_is_detected_compiler(path_repository(run_str(after, finding->what.name)));
}
