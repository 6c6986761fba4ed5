#include "prediction_causes.h"

#include "bzwhy/base/units.h"

enum { OPTIONS_SHOWN = 3, TARGETS_SHOWN = 3 };

static size_t add_side(Text *title, const BuildChanges *options, bool after) {
    size_t count = 0;
    vec_each (change, options) {
        const char *text = after ? change->after : change->before;
        if (text && count++ < OPTIONS_SHOWN)
            text_printf(title, " %s", text);
    }
    if (count > OPTIONS_SHOWN)
        text_printf(title, " and %zu more", count - OPTIONS_SHOWN);
    return count;
}

// "Option removed: --copt=-march=ivybridge"
static const char *say_setting(const BuildChanges *options, Arena *arena) {
    bool repeated = true;
    vec_each (change, options)
        repeated &= change->repeated;
    if (repeated || options->items->kind == CHANGE_OPTION_ORDER)
        return arena_printf(arena, "Option %s: --%s", repeated ? "repeated" : "reordered",
                            options->items->name);
    Text removed = {0}, added = {0};
    bool any_removed = add_side(&removed, options, false),
         any_added = add_side(&added, options, true);
    return arena_printf(arena, "Option %s:%s%s%s",
                        !any_added     ? "removed"
                        : !any_removed ? "added"
                                       : "changed",
                        text_finish(&removed, arena), any_removed && any_added ? " →" : "",
                        text_finish(&added, arena));
}

const char *say_predicted(const Prediction *prediction, const PredictedCause *cause, Arena *arena) {
    const BuildChange *change = cause->changes.items;
    switch (cause->prospect) {
    case PREDICTED_CONTAINER_ONLY:
        return "Built only in a container so far";
    case PREDICTED_OTHER_USER:
        return arena_printf(arena, "Another user's output base: %s, not %s", change->after,
                            change->before);
    case PREDICTED_OTHER_BASE:
        return arena_printf(arena, "Another output base: %s", change->after);
    case PREDICTED_BASE_GONE:
        return arena_printf(arena, "The output base is gone: %s", change->after);
    case PREDICTED_BASE_EMPTIED:
        return "The output base was emptied, as by `bazel clean`";
    case PREDICTED_BAZEL:
        return arena_printf(arena, "Bazel changed: %s → %s", change->before, change->after);
    case PREDICTED_OPTION:
        return say_setting(&cause->changes, arena);
    case PREDICTED_SHELL_VARIABLE:
        return arena_printf(arena, "Variable changed in the shell: %s", change->name);
    case PREDICTED_OPTION_VARIABLE:
        return arena_printf(arena, "Variable changed by an option: %s", change->name);
    case PREDICTED_COMPILER:
        return arena_printf(arena, "Compiler changed: %s → %s", change->before, change->after);
    case PREDICTED_CACHE_ON:
        return "Cache turned on";
    case PREDICTED_CACHE_OFF:
        return "Cache turned off";
    case PREDICTED_COVERAGE_ON:
        return "Coverage turned on";
    case PREDICTED_COVERAGE_OFF:
        return "Coverage turned off";
    case PREDICTED_NOT_HELD:
        return "Not in the cache";
    case PREDICTED_FAILED_BEFORE:
        return "Failed last time";
    case PREDICTED_OUTPUT_DELETED:
        return "Outputs were deleted";
    case PREDICTED_EDITS:
        return prediction->files.count == 1
                   ? arena_printf(arena, "Source edited: %s", prediction->files.items->path)
                   : arena_printf(arena, "Sources edited: %s",
                                  units_of(prediction->files.count, "file").text);
    case PREDICTED_LEFT_OVER:
        return "Inputs rebuilt by a build that did not go on to these";
    default:
        return "Tests always run with --nocache_test_results";
    }
}

static const char *say_reach(const PredictedCause *cause, Arena *arena) {
    if (!cause->cost.spawns)
        return "What that re-runs cannot be priced.";
    Text text = {0};
    size_t count = cause->targets.count, shown = count < TARGETS_SHOWN ? count : TARGETS_SHOWN;
    text_printf(&text, "That cannot be priced; it may reach %s (%s)%s",
                units_of(cause->cost.spawns, "action").text,
                units_duration(cause->cost.millis).text, count ? " of" : "");
    for (size_t i = 0; i < shown; i++) {
        const char *separator = i + 1 == count ? " and" : ",";
        text_printf(&text, "%s %s", i ? separator : "", cause->targets.items[i]);
    }
    text_add(&text, str(count > shown ? " and others." : "."));
    return text_finish(&text, arena);
}

static const char *say_file(const PredictedCause *cause, Arena *arena) {
    const BuildChange *file = cause->changes.items;
    const char *verb = !file->after ? "is deleted" : !file->before ? "is new" : "changed";
    const char *why = "";
    if (cause->prospect == UNCOUNTED_GLOBBED_FILE) {
        verb = file->after ? "is new or changed" : verb;
        why = ", and a glob matches it";
    } else if (cause->prospect == UNCOUNTED_NAMED_FILE) {
        why = ", and the build names it, though no recorded action reads it";
    }
    return arena_printf(arena, "%s %s%s. %s", file->name, verb, why, say_reach(cause, arena));
}

const char *say_uncounted(const PredictedCause *cause, Arena *arena) {
    const BuildChange *change = cause->changes.items;
    switch (cause->prospect) {
    case UNCOUNTED_OPTION:
        return arena_printf(arena,
                            "%s. What that reaches depends on the BUILD files, and is not counted "
                            "until one such change is on record.",
                            say_setting(&cause->changes, arena));
    case UNCOUNTED_OTHER_OPTIONS:
        return "The options or an rc file differ from those of the published build, so every "
               "action may run.";
    case UNCOUNTED_BAZEL:
        return arena_printf(arena, "Bazel changed from %s to %s, which may re-run anything.",
                            change->before, change->after);
    case UNCOUNTED_REPLACED_COMPILER:
        return arena_printf(arena,
                            "%s was replaced. Bazel will not notice, and will reuse what the old "
                            "one built; `bazel clean --expunge` starts afresh.",
                            change->before);
    case UNCOUNTED_TARGET_WITHOUT_ACTION:
        return arena_printf(
            arena, "%s runs no command of its own, so every recorded action is counted for it.",
            change->name);
    case UNCOUNTED_TARGET_NEVER_BUILT:
        return arena_printf(arena, "No recorded build has built %s, so it is not counted.",
                            change->name);
    case UNCOUNTED_TARGET_UNFINISHED:
        return arena_printf(arena,
                            "No such build of %s has finished on record, so it may have actions "
                            "that are not counted.",
                            change->name);
    case UNCOUNTED_UNRECORDED:
        return "No build is recorded, so this is from the output base alone: it counts every "
               "action there, takes a touched file for an edit, and does not compare variables. "
               "`bzwhy init` records builds.";
    case UNCOUNTED_REFETCH:
        return arena_printf(arena,
                            "%s has changed since @%s was fetched, whose rule may read it. What "
                            "another fetch re-runs is not counted.",
                            change->name, change[1].name);
    case UNCOUNTED_COVERAGE:
        return "Coverage may build tools of its own, which are not counted.";
    case UNCOUNTED_STOPS_EARLY:
        return "These options stop Bazel before it runs any action.";
    default:
        return say_file(cause, arena);
    }
}
