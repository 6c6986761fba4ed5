// Which actions a changed option reaches, and whether their outputs then change too.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"
#include "outlook.h"

static const char CACHE_TESTS[] = "cache_test_results";

// What those that set variables come to depends on the shell, and is for environment.c.
static BuildChanges compare_options(const Build *before, const Build *after, Arena *arena) {
    BuildChanges changes = changes_of_options(before, after, arena);
    size_t kept = 0;
    vec_each (change, &changes)
        if (!(option_flag(change_option(change))->traits & (FLAG_ENVIRONMENT | FLAG_RUNS_NOTHING)))
            changes.items[kept++] = *change;
    changes.count = kept;
    return changes;
}

// Whether the new arguments change outputs whatever the sources say. The macros by which they might
// otherwise are appended.
static bool alters_outputs(const BuildChanges *setting, Arena *arena, Strings *macros) {
    const Flag *flag = option_flag(change_option(setting->items));
    if (flag->effect != EFFECT_ARGUMENT ||
        !str_is_one_of(str(flag->family), action_type_built_in(ROLE_COMPILE)->options))
        return flag->effect != EFFECT_PROPERTY;
    bool alters = false;
    vec_each (change, setting)
        for (int side = 0; side < 2 && change->kind == CHANGE_OPTION && !change->repeated; side++) {
            char separator;
            for (Str rest = option_arguments(side ? change->origin.after : change->origin.before,
                                             &separator);
                 rest.size;) {
                Str macro;
                alters |= c_flag_alters_code(str_cut(&rest, separator), &macro);
                if (macro.size)
                    arena_push(arena, macros, arena_str(arena, macro));
            }
        }
    return alters;
}

static void mark_by_rule(Outlook *outlook, const PredictedCause *cause, Layer layer) {
    Arena *arena = &outlook->prediction->arena;
    const BuildChanges *setting = &cause->changes;
    Strings macros = {0};
    bool alters = alters_outputs(setting, arena, &macros);
    const char *root =
        macros.count && !alters ? output_base_execroot(outlook->build->output_base, arena) : NULL;
    bool *mentions = root ? mentions_find(layer.run, &macros, root) : NULL;
    // Only filters make one change to a setting reach further than another.
    size_t count =
        option_flag(change_option(setting->items))->traits & FLAG_FILTERED ? setting->count : 1;
    ChangeReach *reaches = memory_alloc(count, sizeof *reaches);
    for (size_t i = 0; i < count; i++)
        change_reach_init(&reaches[i], &setting->items[i]);
    for (const Node *node = layer.first; node < layer.end; node++) {
        bool reached = false;
        for (size_t i = 0; i < count && !reached && node_is_needed(outlook->record, node); i++)
            reached = change_reaches(&reaches[i], node->run, node->spawn);
        if (reached)
            outlook_mark(outlook, node, cause,
                         alters || (mentions && mentions[node->spawn->inputs]));
    }
    for (size_t i = 0; i < count; i++)
        change_reach_close(&reaches[i]);
    free(reaches);
    free(mentions);
}

static bool went_well(const Build *build) {
    return build->spawns_run.known && build->exit_code.value == 0 &&
           !options_run_nothing(&build->options);
}

// A select() may have come or gone with any edit. A NULL `to` is the present.
static bool definitions_changed(const Record *record, const Build *from, const Build *to) {
    int64_t start = past_command(record, from->number)->started;
    int64_t end = to ? past_command(record, to->number)->started : INT64_MAX;
    vec_each (file, &record->request->definitions->files)
        if (file->since > start && file->since <= end)
            return true;
    return false;
}

// Whether `build` did nothing but change this setting, after a build of the same targets.
static bool is_precedent(const Outlook *outlook, const BuildChanges *setting, const Build *build) {
    enum {
        OTHER_KINDS = 1 << CAUSE_SOURCE | 1 << CAUSE_ENV | 1 << CAUSE_NEW_TARGET |
                      1 << CAUSE_NO_BASELINE | 1 << CAUSE_OUTPUT_BASE
    };
    const Build *before = build - 1;
    if (!build_same_place(before, build) || build->base_state != BASE_KEPT ||
        !build_same_targets(build, outlook->build) || !build_same_targets(before, build) ||
        moves_outputs(build, outlook->build) || !went_well(build) || !went_well(before) ||
        build_is_command(build, "test") != build_is_command(outlook->build, "test") ||
        (build->summary.kinds & OTHER_KINDS) || definitions_changed(outlook->record, before, build))
        return false;
    Arena scratch = {0};
    BuildChanges changes = compare_options(before, build, &scratch);
    bool same = changes.count;
    vec_each (change, &changes)
        same &= changes_same_setting(change, setting->items);
    arena_close(&scratch);
    return same;
}

static bool has_value(const BuildChanges *changes, const char *value) {
    vec_each (change, changes)
        if (strings_equal(change->before, value) || strings_equal(change->after, value))
            return true;
    return false;
}

// That two values come to the same says nothing of a third, nor that they differ of the default,
// which may be either. Tests may have run for other reasons.
static bool shows_reach(const BuildChanges *setting, const Build *build, const Run *run) {
    bool has_default = has_value(setting, NULL);
    vec_each (spawn, &run->spawns)
        if (!has_default && !spawn_is_test(run, spawn))
            return true;
    Arena scratch = {0};
    BuildChanges changes = compare_options(build - 1, build, &scratch);
    bool same = true;
    vec_each (change, setting)
        same &= has_value(&changes, change->before) && has_value(&changes, change->after);
    arena_close(&scratch);
    return same;
}

// What the same change re-ran before is all there is for a --define. Returns whether that still
// shows all that it reaches.
static bool mark_by_precedent(Outlook *outlook, const PredictedCause *cause, Layer layer) {
    const PredictRequest *request = outlook->record->request;
    Runs precedent = {0};
    const Build *build = NULL;
    for (size_t i = request->timeline.count; i-- > 1 && !precedent.count;) {
        build = &request->timeline.items[i];
        if (is_precedent(outlook, &cause->changes, build))
            request->load(request->context, build, &precedent);
    }
    if (!precedent.count || !shows_reach(&cause->changes, build, precedent.items)) {
        runs_close(&precedent);
        return false;
    }
    Map ran = {0};
    vec_each (spawn, &precedent.items->spawns)
        if (spawn->outputs.count)
            *map_slot(&ran, graph_key(run_str(layer.run, spawn->outputs.items[0]))) = 1;
    for (const Node *node = layer.first; node < layer.end; node++)
        if (map_get(&ran, graph_key(run_str(layer.run, node->spawn->outputs.items[0]))))
            outlook_mark(outlook, node, cause, false);
    map_close(&ran);
    runs_close(&precedent);
    return !definitions_changed(outlook->record, build, NULL);
}

// An action that an option does not reach keeps the old value in its layer for ever.
static bool changed_since_last_build(const Outlook *outlook, const BuildChange *setting,
                                     Layer layer) {
    const Build *last = outlook->record->checker;
    if (!last || last->number < layer.run->build.number)
        return true;
    BuildChanges changes = compare_options(last, outlook->build, &outlook->prediction->arena);
    vec_each (change, &changes)
        if (changes_same_setting(change, setting))
            return true;
    return false;
}

static void predict_setting(Outlook *outlook, BuildChanges setting, Layer layer) {
    FlagTraits traits = option_flag(change_option(setting.items))->traits;
    bool moves = traits & FLAG_MOVES_OUTPUTS;
    PredictedCause cause = {.prospect = PREDICTED_OPTION,
                            .kind = moves ? CAUSE_CONFIGURATION : CAUSE_FLAG,
                            .changes = setting};
    if (!(traits & FLAG_CONDITIONAL)) {
        mark_by_rule(outlook, &cause, layer);
    } else if (!mark_by_precedent(outlook, &cause, layer) &&
               changed_since_last_build(outlook, setting.items, layer)) {
        cause.prospect = UNCOUNTED_OPTION;
        prediction_add_uncounted(outlook->prediction, cause);
    }
}

// Whatever the last build was told, only this one's choice counts.
static void mark_uncached_tests(Outlook *outlook, Layer layer) {
    PredictedCause cause = {.prospect = PREDICTED_UNCACHED_TESTS, .kind = CAUSE_FLAG};
    if (option_is_on(options_find(&outlook->build->options, CACHE_TESTS), true))
        return;
    for (const Node *node = layer.first; node < layer.end; node++)
        if (node->audience == AUDIENCE_TEST)
            outlook_mark(outlook, node, &cause, true);
}

void options_predict(Outlook *outlook, Layer layer) {
    Arena *arena = &outlook->prediction->arena;
    BuildChanges changes = compare_options(layer.options, outlook->build, arena);
    vec_each (change, &changes)
        outlook->moved |= flag_moves_targets(option_flag(change_option(change)));
    vec_each (change, &changes) {
        BuildChanges setting = {0};
        vec_each (other, &changes)
            if (changes_same_setting(other, change) && (setting.count || other <= change))
                arena_push(arena, &setting, *other);
        bool is_first = setting.count && change_option(setting.items) == change_option(change);
        if (is_first && strcmp(change->name, CACHE_TESTS) != 0)
            predict_setting(outlook, setting, layer);
    }
    mark_uncached_tests(outlook, layer);
}
