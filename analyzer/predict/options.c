// Which actions a changed option reaches, and whether their outputs then change too.
#include <regex.h>

#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/option_settings.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/predict/forecast.h"
#include "bzwhy/record/output_base.h"
#include "bzwhy/rules/spawn.h"

static const char CACHE_TESTS[] = "cache_test_results";

static Str compiled_source(const Node *node) {
    return run_str(node->layer, spawn_main_source(node->layer, node->spawn));
}

static bool has_mnemonic(const Node *node, const char *mnemonics) {
    return str_is_one_of(run_str(node->layer, node->spawn->mnemonic), mnemonics);
}

// Until Bazel 7, archiving counts as linking.
static bool is_link(const Node *node) {
    Str output = run_str(node->layer, node->spawn->outputs.items[0]);
    return has_mnemonic(node, "CppLink ObjcLink") && !str_ends(output, ".a") &&
           !str_ends(output, ".lo");
}

static bool expression_matches(Str expression, const Node *node) {
    Text text = {0};
    text_add(&text, expression);
    regex_t regex;
    bool matches = true;
    if (regcomp(&regex, text_str(&text).data, REG_EXTENDED | REG_NOSUB) == 0) {
        matches = regexec(&regex, compiled_source(node).data, 0, NULL, 0) == 0 ||
                  regexec(&regex, run_text(node->layer, node->spawn->label), 0, NULL, 0) == 0;
        regfree(&regex);
    }
    text_close(&text);
    return matches;
}

// "--per_file_copt=+included,-excluded@flags"
static bool filter_matches(const char *option, const Node *node) {
    Str value;
    option_split(str(option), &value);
    bool listed = false;
    bool included = false;
    for (Str filter = str_cut(&value, '@'); filter.size;) {
        Str expression = str_cut(&filter, ',');
        if (str_skip(&expression, "-")) {
            if (expression_matches(expression, node))
                return false;
            continue;
        }
        str_skip(&expression, "+");
        listed = true;
        included |= expression_matches(expression, node);
    }
    return included || !listed;
}

static bool reaches(const Setting *setting, const Strings *changed, const Node *node) {
    if (str_starts(str(setting->name), "host_") != (node->scope == SCOPE_TOOL))
        return false;
    bool compiles = has_mnemonic(node, "CppCompile ObjcCompile");
    Str source = compiles ? compiled_source(node) : str("");
    bool assembly = str_ends(source, ".s") || str_ends(source, ".S");
    switch (setting->reach) {
    case REACH_DIRECTORY:
        return true;
    case REACH_COMPILE:
        return compiles;
    case REACH_COMPILE_C:
        return compiles && str_ends(source, ".c");
    case REACH_COMPILE_CXX:
        return compiles && !str_ends(source, ".c") && !assembly;
    case REACH_COMPILE_MATCHING:
        vec_each (text, changed)
            if (compiles && filter_matches(*text, node))
                return true;
        return false;
    case REACH_LINK:
        return is_link(node);
    case REACH_COMPILE_AND_LINK:
        return compiles || is_link(node);
    case REACH_JAVAC:
        return has_mnemonic(node, "Javac");
    case REACH_TEST:
        return node->scope == SCOPE_TEST;
    default:
        return false;
    }
}

// Whether a compiler flag can change an object whatever the source says. If it can only by way of
// a macro that the source mentions, that is appended.
static bool flag_alters_code(Str flag, Arena *arena, Strings *macros) {
    if (str_skip(&flag, "-D") || str_skip(&flag, "-U")) {
        Str macro = str_cut(&flag, '=');
        vec_push(macros, arena_copy(arena, macro.data, macro.size));
        // System headers are no inputs, so what they mention cannot be looked up.
        return str_starts(macro, "_") || str_is(macro, "NDEBUG");
    }
    bool warning = str_starts(flag, "-W") && !memchr(flag.data, ',', flag.size);
    return !warning && !str_starts(flag, "-I") && !str_starts(flag, "-fdiagnostics") &&
           !str_is_one_of(flag, "-w -pedantic -pipe -fcolor-diagnostics");
}

static bool alters_outputs(const Setting *setting, const Strings *changed, Arena *arena,
                           Strings *macros) {
    if (setting->reach < REACH_COMPILE || setting->reach > REACH_COMPILE_MATCHING)
        return true;
    bool alters = false;
    vec_each (text, changed) {
        Str flags;
        option_split(str(*text), &flags);
        if (setting->reach != REACH_COMPILE_MATCHING) {
            alters |= flag_alters_code(flags, arena, macros);
            continue;
        }
        for (str_cut(&flags, '@'); flags.size;)
            alters |= flag_alters_code(str_cut(&flags, ','), arena, macros);
    }
    return alters;
}

static void mark_by_rule(Outlook *outlook, const Setting *setting, const char *title, size_t first,
                         size_t end) {
    Record *record = outlook->record;
    Arena *arena = &record->history->arena;
    Strings changed = {0};
    Strings macros = {0};
    setting_list_missing(&setting->before, &setting->after, &changed);
    setting_list_missing(&setting->after, &setting->before, &changed);
    bool alters = alters_outputs(setting, &changed, arena, &macros);
    const char *root = output_base_execroot(outlook->facts->values[FACT_OUTPUT_BASE], arena);
    bool *mentions = NULL;
    if (!alters && macros.count && root)
        mentions = forecast_find_mentions(record->graph.nodes.items[first].layer, &macros, root);

    CauseKind kind = setting->reach == REACH_DIRECTORY ? CAUSE_CONFIGURATION : CAUSE_FLAG;
    for (size_t i = first; i < end; i++) {
        const Node *node = &record->graph.nodes.items[i];
        if (record->needed[i] && reaches(setting, &changed, node))
            outlook_mark(outlook, i, kind, title,
                         alters || (mentions && mentions[node->spawn->inputs]));
    }
    free(mentions);
    vec_close(&macros);
    vec_close(&changed);
}

// Whether `entry` did nothing but change this setting, after a build of the same targets.
static bool is_precedent(const Outlook *outlook, const Setting *setting,
                         const HistoryEntry *entry) {
    const Facts *before = &entry[-1].facts;
    const Facts *facts = &entry->facts;
    if (!facts_same_place(before, facts) ||
        !facts_value_is(facts, FACT_OUTPUT_BASE_STATE, "kept") ||
        !facts_agree(facts, outlook->facts, FACT_TARGETS) ||
        !facts_agree(before, facts, FACT_TARGETS) || entry->gap || entry[-1].gap ||
        facts_value_is(facts, FACT_COMMAND, "test") !=
            facts_value_is(outlook->facts, FACT_COMMAND, "test") ||
        (facts->values[FACT_EXIT_CODE] && !facts_value_is(facts, FACT_EXIT_CODE, "0")) ||
        (before->values[FACT_EXIT_CODE] && !facts_value_is(before, FACT_EXIT_CODE, "0")))
        return false;
    vec_each (cause, &entry->causes)
        if (str_is_one_of(str(cause->kind), "source env new_target no_baseline output_base"))
            return false;
    Settings settings = {0};
    settings_compare(before, facts, &outlook->record->history->arena, &settings);
    bool same = settings.count == 1 && strcmp(settings.items->key, setting->key) == 0 &&
                (setting->reach == REACH_UNKNOWN || setting_same_change(settings.items, setting));
    settings_close(&settings);
    return same;
}

// What the same change re-ran before is better than any rule, and all there is for a --define.
static bool mark_by_precedent(Outlook *outlook, const Setting *setting, const char *title,
                              size_t first, size_t end) {
    Record *record = outlook->record;
    History *history = record->history;
    Runs precedent = {0};
    Error ignored;
    for (size_t i = history->entries.count; i-- > 1 && !precedent.count;)
        if (is_precedent(outlook, setting, &history->entries.items[i]))
            history_load(history, &history->entries.items[i], &record->pool, &precedent, &ignored);
    if (!precedent.count)
        return false;
    Map ran = {0};
    vec_each (spawn, &precedent.items->spawns)
        if (spawn->outputs.count)
            *map_slot(&ran, graph_key(pool_str(&record->pool, spawn->outputs.items[0]))) = 1;
    for (size_t i = first; i < end; i++) {
        Id output = record->graph.nodes.items[i].spawn->outputs.items[0];
        if (record->needed[i] && map_get(&ran, graph_key(pool_str(&record->pool, output))))
            outlook_mark(outlook, i, CAUSE_FLAG, title, false);
    }
    map_close(&ran);
    runs_close(&precedent);
    return true;
}

// An action that an option does not reach keeps the old value in its layer for ever.
static bool changed_since_last_build(const Outlook *outlook, const Setting *setting) {
    History *history = outlook->record->history;
    const Facts *last = NULL;
    vec_each (entry, &history->entries)
        if (facts_same_place(&entry->facts, outlook->facts) &&
            !facts_value_is(&entry->facts, FACT_COMMAND, "clean"))
            last = &entry->facts;
    Settings settings = {0};
    if (last)
        settings_compare(last, outlook->facts, &history->arena, &settings);
    bool changed = false;
    vec_each (other, &settings)
        changed |= strcmp(other->key, setting->key) == 0;
    settings_close(&settings);
    return changed;
}

// Whatever the last build was told, only this one's choice counts.
static void mark_uncached_tests(Outlook *outlook, size_t first, size_t end) {
    const Record *record = outlook->record;
    const Facts *now = outlook->facts;
    if (option_is_on(options_find(now->options.items, now->options.count, CACHE_TESTS), true))
        return;
    for (size_t i = first; i < end; i++)
        if (record->needed[i] && record->graph.nodes.items[i].scope == SCOPE_TEST)
            outlook_mark(outlook, i, CAUSE_FLAG, "Tests always run with --nocache_test_results",
                         true);
}

void forecast_options(Outlook *outlook, size_t first, size_t end) {
    Arena *arena = &outlook->record->history->arena;
    Settings settings = {0};
    settings_compare(&outlook->record->graph.nodes.items[first].layer->facts, outlook->facts, arena,
                     &settings);
    vec_each (setting, &settings)
        outlook->moved |=
            setting->reach == REACH_DIRECTORY && !str_starts(str(setting->name), "host_");
    vec_each (setting, &settings) {
        const char *title = setting_title(setting, arena);
        if (strcmp(setting->name, CACHE_TESTS) == 0)
            continue;
        if (setting->reach != REACH_DIRECTORY &&
            mark_by_precedent(outlook, setting, title, first, end))
            continue;
        if (setting->reach != REACH_UNKNOWN)
            mark_by_rule(outlook, setting, title, first, end);
        else if (changed_since_last_build(outlook, setting))
            outlook_note(outlook,
                         "%s. What that reaches depends on the BUILD files, and is not "
                         "counted until one such change is on record.",
                         title);
    }
    mark_uncached_tests(outlook, first, end);
    settings_close(&settings);
}
