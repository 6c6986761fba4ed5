// The command that would avoid a rebuild: the user's, with the options and variables of the build
// whose results it would overwrite. It is offered only if its own forecast is that nothing runs.
#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/option_reach.h"
#include "bzwhy/predict/forecast.h"
#include "bzwhy/record/hook.h"

static const Facts *most_overwritten(const Outlook *outlook) {
    const Graph *graph = &outlook->record->graph;
    const Run *best = NULL;
    size_t most = 0;
    for (size_t i = 0, count = 0; i < graph->nodes.count; i++) {
        const Run *layer = graph->nodes.items[i].layer;
        count = (i && layer == graph->nodes.items[i - 1].layer ? count : 0) + outlook->reruns[i];
        if (count > most) {
            most = count;
            best = layer;
        }
    }
    return best ? &best->facts : NULL;
}

static void add_typed_options(const Facts *facts, bool reaching, Strings *words) {
    vec_each (option, &facts->options) {
        bool reaches = option_reach(option->name) != REACH_NONE ||
                       strcmp(option->name, "config") == 0 || forecast_names_cache(option);
        if (option->source && strcmp(option->source, COMMAND_LINE_SOURCE) == 0 &&
            reaches == reaching)
            vec_push(words, option->text);
    }
}

static bool describe(const Outlook *outlook, const Strings *words, Facts *facts) {
    Invocation invocation;
    Error ignored;
    const Record *record = outlook->record;
    bool ok = invocation_parse(&invocation, &record->call->surroundings, words->items, words->count,
                               &ignored);
    facts_close(facts);
    call_describe_options(&invocation, record->history, facts);
    facts_merge(facts, outlook->facts);
    invocation_close(&invocation);
    return ok;
}

// What the earlier build got from rc lines that this command does not read.
static void add_missing_options(const Facts *then, const Facts *now, Strings *words) {
    vec_each (option, &then->options) {
        bool present = option_reach(option->name) == REACH_NONE;
        vec_each (other, &now->options)
            present |= strcmp(option->text, other->text) == 0;
        if (!present)
            vec_push(words, option->text);
    }
}

static bool leaves_nothing(const Outlook *outlook, const Facts *facts) {
    Prediction prediction = {0};
    Outlook trial = {.record = outlook->record,
                     .facts = facts,
                     .overrides = &outlook->restore,
                     .prediction = &prediction};
    forecast_outlook(&trial);
    bool nothing = prediction.rerun.spawns == 0;
    outlook_close(&trial);
    prediction_close(&prediction);
    return nothing;
}

static void add_masked_word(Text *line, Secrets *secrets, const char *name, const char *word) {
    Text masked = {0};
    secrets_mask(secrets, str(name), str(word), &masked);
    if (*name) {
        Text value = {0};
        call_add_word(&value, text_str(&masked).data);
        text_printf(line, "%s%s=%s", line->size ? " " : "", name, value.data);
        text_close(&value);
    } else {
        call_add_word(line, text_str(&masked).data);
    }
    text_close(&masked);
}

static void add_variables(Text *line, Secrets *secrets, const Variables *variables) {
    vec_each (variable, variables) {
        if (variable->value)
            continue;
        text_add(line, str(line->size ? " -u" : "env -u"));
        call_add_word(line, variable->name);
    }
    vec_each (variable, variables)
        if (variable->value)
            add_masked_word(line, secrets, variable->name, variable->value);
}

static const char *spell(const Outlook *outlook, const Strings *words) {
    const Call *call = outlook->record->call;
    const Invocation *invocation = &call->invocation;
    Secrets secrets;
    Text line = {0};
    secrets_init(&secrets);
    add_variables(&line, &secrets, &outlook->restore);
    if (!hook_is_installed(call->surroundings.workspace))
        call_add_word(&line, "bzwhy");
    call_add_word(&line, "bazel");
    vec_each (word, words) {
        Str mode = str(*word);
        if (str_skip(&mode, "--compilation_mode="))
            call_add_word(&line, "-c");
        add_masked_word(&line, &secrets, "", mode.data);
    }
    bool negative = false;
    vec_each (target, &invocation->targets)
        negative |= **target == '-';
    if (negative)
        call_add_word(&line, "--");
    vec_each (target, &invocation->targets)
        call_add_word(&line, *target);
    if (!negative && invocation->program_arguments.count)
        call_add_word(&line, "--");
    vec_each (argument, &invocation->program_arguments)
        add_masked_word(&line, &secrets, "", *argument);
    secrets_close(&secrets);
    return text_finish(&line, &outlook->prediction->arena);
}

// The name of a variable comes from an option, and is printed without quotes.
static bool can_be_assigned(const Variables *variables) {
    vec_each (variable, variables)
        if (variable->name[strspn(variable->name, "abcdefghijklmnopqrstuvwxyz_"
                                                  "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")])
            return false;
    return true;
}

void forecast_instead(const Outlook *outlook) {
    const Call *call = outlook->record->call;
    const Facts *then = most_overwritten(outlook);
    if (!then || !can_be_assigned(&outlook->restore))
        return;
    Strings words = {0};
    for (size_t i = 0; i <= call->invocation.command_index; i++)
        vec_push(&words, call->arguments[i]);
    add_typed_options(then, true, &words);
    add_typed_options(outlook->facts, false, &words);
    Facts facts = {0};
    if (describe(outlook, &words, &facts)) {
        add_missing_options(then, &facts, &words);
        if (describe(outlook, &words, &facts) && leaves_nothing(outlook, &facts))
            outlook->prediction->instead = spell(outlook, &words);
    }
    facts_close(&facts);
    vec_close(&words);
}
