// Bazel lists the options that took effect, but before release 9 not where they came from. It also
// lists every word of every rc file, so those are expanded and matched to its list.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/read/client_env.h"
#include "bzwhy/read/events.h"
#include "events_parts.h"

static const Events__Section *find_section(const Events__CommandLine *line, const char *label) {
    static const Events__Section none = EVENTS__SECTION__INIT;
    for (size_t i = 0; i < line->n_sections; i++)
        if (strcmp(line->sections[i]->section_label, label) == 0)
            return line->sections[i];
    return &none;
}

// What the client passes to the server as hidden options.
static void read_hidden(const Events__OptionList *list, Bazelrc *rc, Strings *variables) {
    for (size_t i = 0; list && i < list->n_option; i++) {
        Str name = str(list->option[i]->option_name);
        const char *value = list->option[i]->option_value;
        if (str_is(name, "rc_source"))
            bazelrc_add_source(rc, value);
        else if (str_is(name, "default_override"))
            bazelrc_add_override(rc, value);
        else if (str_is(name, "client_env"))
            arena_push(rc->arena, variables, value);
    }
}

// Bazel's list leaves out Starlark flags, and those that stand for them.
static bool is_starlark(const Events__OptionsParsed *parsed, const char *name) {
    const Flag *flag = flag_find(str(name));
    for (size_t i = 0; !flag->name && *name && i < parsed->n_cmd_line; i++) {
        Str alias = str(parsed->cmd_line[i]);
        if (str_skip(&alias, "--flag_alias=") && str_is(str_cut(&alias, '='), name))
            return true;
    }
    return !flag->name && flag->effect == EFFECT_ANY;
}

static Strings read_typed(CommandEvents events, Arena *arena) {
    Strings typed = {0};
    for (size_t i = 0; i < events.parsed->n_explicit_cmd_line; i++)
        arena_push(arena, &typed, events.parsed->explicit_cmd_line[i]);

    const Events__OptionList *list = find_section(events.original, "command options")->option_list;
    for (size_t i = 0; list && i < list->n_option; i++)
        if (is_starlark(events.parsed, list->option[i]->option_name))
            arena_push(arena, &typed, list->option[i]->combined_form);
    return typed;
}

// Quotes show where a value with spaces ends, to people and to the masking of secrets.
static void add_word(Text *line, const char *word) {
    const char *value = strchr(word, ' ');
    while (value && value > word && value[-1] != '=')
        value--;
    if (value)
        text_printf(line, strchr(value, '\'') ? " %.*s\"%s\"" : " %.*s'%s'", (int)(value - word),
                    word, value);
    else
        text_printf(line, " %s", word);
}

static void set_command_line(Build *build, const Strings *typed, const Events__ChunkList *targets) {
    Text line = {0};
    text_add(&line, str(build->command ? build->command : ""));
    vec_each (word, typed)
        add_word(&line, *word);
    for (size_t i = 0; targets && i < targets->n_chunk; i++)
        if (strcmp(targets->chunk[i], "REDACTED") != 0)
            add_word(&line, targets->chunk[i]);
    build->command_line = text_finish(&line, &build->arena);
}

// The same for all spellings of an option, and for its copies, one for each.
static uint64_t key_of(const Option *option, Map *copies) {
    uint64_t key = hash_pair(hash_str(str(option->name)), hash_str(str(option_meaning(option))));
    return hash_pair(key, ++*map_slot(copies, key));
}

static void add_options(Build *build, const Events__OptionsParsed *parsed, Options *expanded,
                        Arena *arena) {
    Map index_by_key = {0}, copies = {0};
    vec_each (option, expanded)
        *map_slot(&index_by_key, key_of(option, &copies)) =
            (uint32_t)(option - expanded->items) + 1;
    map_close(&copies);
    for (size_t i = 0; i < parsed->n_cmd_line; i++) {
        Option option = option_make(parsed->cmd_line[i], NULL, NULL, arena);
        uint32_t index = map_get(&index_by_key, key_of(&option, &copies));
        if (index) {
            option.source = expanded->items[index - 1].source;
            option.section = expanded->items[index - 1].section;
            expanded->items[index - 1].text = NULL;
        }
        build_add_option(build, option);
    }

    vec_each (option, expanded)
        if (option->text && is_starlark(parsed, option->name))
            build_add_option(build, *option);
    build->options.known = true;
    map_close(&index_by_key);
    map_close(&copies);
}

bool events_read_command(CommandEvents events, Build *build, Error *error) {
    const Events__OptionsParsed *parsed = events.parsed;
    const Events__OptionList *list = find_section(events.original, "command options")->option_list;
    if (parsed->n_cmd_line > EVENTS_OPTION_LIMIT ||
        parsed->n_explicit_cmd_line > EVENTS_OPTION_LIMIT ||
        (list && list->n_option > 5 * EVENTS_OPTION_LIMIT))
        return error_set(error, "the build has more options than the limit of %s",
                         units_count(EVENTS_OPTION_LIMIT).text);
    for (size_t i = 0; i < parsed->n_startup_options; i++) {
        Str value = str(parsed->startup_options[i]);
        if (str_skip(&value, "--output_base="))
            build->output_base = build_keep(build, value.data);
    }

    Invocation invocation = {.command = build->command ? build->command : "build"};
    Arena *arena = &invocation.arena;
    Surroundings around = {.system = output_base_system(build->output_base),
                           .version = version_number(build->bazel_version)};
    Bazelrc rc = {.surroundings = &around, .arena = arena};
    Strings variables = {0}, typed = read_typed(events, arena);
    read_hidden(list, &rc, &variables);
    set_command_line(build, &typed, find_section(events.original, "residual")->chunk_list);
    // Where the expansion goes wrong, some options only lack their source.
    Error ignored;
    invocation_expand(&invocation, &rc, typed, &ignored);
    add_options(build, parsed, &invocation.options, arena);
    client_env_keep(build, &variables);
    invocation_close(&invocation);
    return true;
}
