#include "bzwhy/viewer/prediction.h"

#include "bzwhy/model/mask.h"

enum { OPTIONS_SHOWN = 3 };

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

static const char *say_title(const PredictedCause *cause, Arena *arena) {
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
    default:
        return "Tests always run with --nocache_test_results";
    }
}

static const char *say_uncounted(const PredictedCause *cause, Arena *arena) {
    const BuildChange *change = cause->changes.items;
    switch (cause->prospect) {
    case UNCOUNTED_OPTION:
        return arena_printf(arena,
                            "%s. What that reaches depends on the BUILD files, and is not counted "
                            "until one such change is on record.",
                            say_setting(&cause->changes, arena));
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
    default:
        return "These options stop Bazel before it runs any action.";
    }
}

static void add_masked_word(Text *line, Secrets *secrets, const char *name, const char *word) {
    Text masked = {0}, quoted = {0};
    secrets_mask(secrets, str(name), str(word), &masked);
    text_add_shell_word(&quoted, text_str(&masked).data);
    text_printf(line, "%s%s%s%s", line->size ? " " : "", name, *name ? "=" : "", quoted.data);
    text_close(&masked);
    text_close(&quoted);
}

static void add_variables(Text *line, Secrets *secrets, const Variables *variables) {
    vec_each (variable, variables) {
        if (variable->value)
            continue;
        text_add(line, str(line->size ? " -u" : "env -u"));
        text_add_shell_word(line, variable->name);
    }
    vec_each (variable, variables)
        if (variable->value)
            add_masked_word(line, secrets, variable->name, variable->value);
}

static const char *say_instead(const Prediction *prediction, const Invocation *invocation,
                               const char *launcher, Secrets *secrets, Arena *arena) {
    Text line = {0};
    add_variables(&line, secrets, &prediction->instead.variables);
    text_printf(&line, "%s%s", line.size ? " " : "", launcher);
    vec_each (word, &prediction->instead.words) {
        Str mode = str(*word);
        if (str_skip(&mode, "--compilation_mode="))
            text_add_shell_word(&line, "-c");
        add_masked_word(&line, secrets, "", mode.data);
    }
    bool negative = false;
    vec_each (target, &invocation->targets)
        negative |= **target == '-';
    if (negative)
        text_add_shell_word(&line, "--");
    vec_each (target, &invocation->targets)
        text_add_shell_word(&line, *target);
    if (!negative && invocation->program_arguments.count)
        text_add_shell_word(&line, "--");
    vec_each (argument, &invocation->program_arguments)
        add_masked_word(&line, secrets, "", *argument);
    return text_finish(&line, arena);
}

void prediction_report_init(PredictionReport *report, const Prediction *prediction,
                            const Invocation *invocation, const char *launcher) {
    *report = (PredictionReport){.actions = prediction->actions,
                                 .rerun = prediction->rerun,
                                 .wall_millis = prediction->wall_millis,
                                 .avoidable = prediction->avoidable,
                                 .may_hit_cache = prediction->may_hit_cache};
    Arena *arena = &report->arena;
    Secrets secrets;
    secrets_init(&secrets);
    vec_each (cause, &prediction->causes)
        arena_push(arena, &report->rows,
                   (PredictionRow){cause->kind, mask_text(say_title(cause, arena), &secrets, arena),
                                   cause->cost});
    vec_each (cause, &prediction->uncounted)
        arena_push(arena, &report->notes, mask_text(say_uncounted(cause, arena), &secrets, arena));
    if (prediction->instead.words.count)
        report->instead = say_instead(prediction, invocation, launcher, &secrets, arena);
    secrets_close(&secrets);
}

void prediction_report_close(PredictionReport *report) {
    arena_close(&report->arena);
}
