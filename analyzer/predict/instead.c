// The command that would avoid a rebuild: the user's, with the options and variables of the build
// whose results it would overwrite. It is offered only if it is itself predicted to run nothing.
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/mask.h"
#include "outlook.h"

static const Build *most_overwritten(const Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    const Run *best = NULL;
    size_t most = 0;
    for (size_t i = 0, count = 0; i < graph->nodes.count; i++) {
        const Run *layer = graph->nodes.items[i].run;
        count = (i && layer == graph->nodes.items[i - 1].run ? count : 0) + outlook->reruns[i];
        if (count > most) {
            most = count;
            best = layer;
        }
    }
    return best ? &best->build : NULL;
}

static bool describe(const Outlook *outlook, Strings words, Build *build) {
    const PredictRequest *request = outlook->record->request;
    // The targets decide which project file applies.
    words.capacity = 0;
    arena_push(&outlook->prediction->arena, &words, "--");
    vec_each (target, &request->invocation->targets)
        arena_push(&outlook->prediction->arena, &words, *target);
    Invocation invocation;
    Error ignored;
    bool ok =
        invocation_parse(&invocation, request->surroundings, words.items, words.count, &ignored);
    build_close(build);
    invocation_describe(&invocation, build);
    mask_build(build, request->secrets);
    build_merge(build, outlook->build);
    invocation_close(&invocation);
    return ok;
}

// What the earlier build got from rc lines that this command does not read.
static void add_missing_options(const Build *then, const Build *now, Arena *arena, Strings *words) {
    vec_each (option, &then->options) {
        bool present = !flag_can_matter(option_flag(option));
        vec_each (other, &now->options)
            present |= strcmp(option->text, other->text) == 0;
        if (!present)
            arena_push(arena, words, option->text);
    }
}

static bool leaves_nothing(const Outlook *outlook, const Build *build) {
    Prediction prediction = {0};
    Outlook trial = {.record = outlook->record,
                     .build = build,
                     .is_trial = true,
                     .overrides = &outlook->restore,
                     .prediction = &prediction};
    outlook_fill(&trial);
    bool nothing = !outlook_cost(&trial, trial.reruns).spawns;
    outlook_close(&trial);
    arena_close(&prediction.arena);
    return nothing;
}

// The name of a variable comes from an option, and is printed without quotes.
static bool can_be_assigned(const Variables *variables) {
    vec_each (variable, variables)
        if (!environment_name_is_plain(variable->name))
            return false;
    return true;
}

void instead_find(const Outlook *outlook) {
    const PredictRequest *request = outlook->record->request;
    Prediction *prediction = outlook->prediction;
    const Build *then = most_overwritten(outlook);
    if (!then || !can_be_assigned(&outlook->restore))
        return;
    Strings words = {0};
    for (size_t i = 0; i <= request->invocation->command_index; i++)
        arena_push(&prediction->arena, &words, request->arguments[i]);
    options_add_typed(&then->options, true, &prediction->arena, &words);
    options_add_typed(&outlook->build->options, false, &prediction->arena, &words);
    Build build = {0};
    if (describe(outlook, words, &build)) {
        add_missing_options(then, &build, &prediction->arena, &words);
        if (describe(outlook, words, &build) && leaves_nothing(outlook, &build)) {
            prediction->instead.variables = outlook->restore;
            prediction->instead.words = words;
        }
    }
    build_close(&build);
}
