// Bazel lists the options that took effect, but before release 9 not where they came from. It also
// lists every word of every rc file, so the expansion is repeated here and matched to its list.
#include "bzwhy/base/memory.h"
#include "bzwhy/base/secrets.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option.h"
#include "events_parts.h"

enum { DEEPEST_CONFIG = 32 };

typedef struct {
    Option option;
    Id key; // the same for all spellings of an option
    bool matched;
} Candidate;

typedef struct {
    Facts *facts;
    const Events__OptionsParsed *parsed;
    VEC(const char *) rc_files, variables;
    VEC(Option) words; // of all rc files
    VEC(Candidate) candidates;
    Pool keys, applied, aliases;
    size_t steps;
    Arena arena;
} Expansion;

static void expand_sections(Expansion *expansion, const char *config, int depth);

static Id option_key(Expansion *expansion, const char *text) {
    Str value, name = option_split(str(text), &value);
    str_skip(&name, "experimental_");
    value = option_meaning(text);
    char *key = arena_printf(&expansion->arena, "%.*s=%.*s", STR_ARG(name), STR_ARG(value));
    return pool_intern(&expansion->keys, str(key));
}

static const char *host_config(const char *output_base) {
    Str path = str(output_base ? output_base : "");
    if (path.size > 1 && path.data[1] == ':')
        return "windows";
    return str_starts(path, "/private/") || str_starts(path, "/Users/") ? "macos" : "linux";
}

static void add_candidate(Expansion *expansion, Option option, int depth) {
    Str value, name = option_split(str(option.text), &value);
    option.name = arena_copy(&expansion->arena, name.data, name.size);
    vec_push(&expansion->candidates,
             (Candidate){option, option_key(expansion, option.text), false});
    if (str_is(name, "config"))
        expand_sections(expansion, value.data, depth + 1);
    else if (str_is(name, "enable_platform_specific_config") &&
             str_is(option_meaning(option.text), "1"))
        expand_sections(expansion, host_config(expansion->facts->values[FACT_OUTPUT_BASE]),
                        depth + 1);
    else if (str_is(name, "flag_alias"))
        pool_intern(&expansion->aliases, str_cut(&value, '='));
}

static const char *long_form(const char *word) {
    static const char *const forms[][2] = {{"-c", "--compilation_mode"},
                                           {"-j", "--jobs"},
                                           {"-k", "--keep_going"},
                                           {"-s", "--subcommands"},
                                           {"-t", "--cache_test_results"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(word, forms[i][0]) == 0)
            return forms[i][1];
    return word;
}

static void expand_section(Expansion *expansion, const char *section, int depth) {
    for (size_t i = 0; i < expansion->words.count; i++) {
        if (expansion->candidates.count >= EVENTS_OPTION_LIMIT || ++expansion->steps > 50000000)
            return;
        Option option = expansion->words.items[i];
        if (strcmp(option.section, section) != 0)
            continue;
        option.text = long_form(option.text);
        // Only Bazel's own list can tell "--copt -O2" from two options.
        if (!strchr(option.text, '=') && i + 1 < expansion->words.count) {
            const char *next = expansion->words.items[i + 1].text;
            char *joined = arena_printf(&expansion->arena, "%s=%s", option.text, next);
            if (pool_find(&expansion->applied, str(joined))) {
                option.text = joined;
                i++;
            }
        }
        if (str_starts(str(option.text), "--"))
            add_candidate(expansion, option, depth);
    }
}

// The rc lines that apply to the command, in Bazel's order: those of a config, or the plain ones.
static void expand_sections(Expansion *expansion, const char *config, int depth) {
    const char *command = expansion->facts->values[FACT_COMMAND];
    Str verb = str(command ? command : "build");
    const char *sections[] = {"always", "common", "build",
                              str_is_one_of(verb, "coverage cquery fetch") ? "test" : NULL,
                              str_is(verb, "build") ? NULL : verb.data};
    for (size_t i = 0; i < COUNT_OF(sections) && depth < DEEPEST_CONFIG; i++)
        if (sections[i])
            expand_section(expansion,
                           config ? arena_printf(&expansion->arena, "%s:%s", sections[i], config)
                                  : sections[i],
                           depth);
}

// "2:build:asan=--copt=-O1" is a word of the third rc file.
static void add_rc_word(Expansion *expansion, const char *override) {
    Str rest = str(override);
    size_t file = strtoul(override, NULL, 10);
    str_cut(&rest, ':');
    Str section = str_cut(&rest, '=');
    if (file < expansion->rc_files.count && rest.size)
        vec_push(&expansion->words,
                 (Option){.text = rest.data,
                          .source = expansion->rc_files.items[file],
                          .section = arena_copy(&expansion->arena, section.data, section.size)});
}

static bool is_starlark(const Expansion *expansion, const char *name) {
    return name[0] == '@' || strstr(name, "//") || pool_find(&expansion->aliases, str(name));
}

static const Events__Section *find_section(const Events__CommandLine *line, const char *label) {
    static const Events__Section none = EVENTS__SECTION__INIT;
    for (size_t i = 0; i < line->n_sections; i++)
        if (strcmp(line->sections[i]->section_label, label) == 0)
            return line->sections[i];
    return &none;
}

// What the client passes to the server as hidden options.
static void read_hidden(Expansion *expansion, const Events__OptionList *list) {
    for (size_t i = 0; list && i < list->n_option; i++) {
        Str name = str(list->option[i]->option_name);
        const char *value = list->option[i]->option_value;
        if (str_is(name, "rc_source"))
            vec_push(&expansion->rc_files, value);
        else if (str_is(name, "default_override"))
            add_rc_word(expansion, value);
        else if (str_is(name, "client_env"))
            vec_push(&expansion->variables, value);
    }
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

static void add_typed(Expansion *expansion, const char *text, Text *typed) {
    add_word(typed, text);
    if (expansion->candidates.count < EVENTS_OPTION_LIMIT)
        add_candidate(expansion, (Option){.text = text, .source = "command line"}, 0);
}

static void read_typed(Expansion *expansion, const Events__CommandLine *original) {
    const char *command = expansion->facts->values[FACT_COMMAND];
    Text typed = {0};
    text_add(&typed, str(command ? command : ""));
    for (size_t i = 0; i < expansion->parsed->n_explicit_cmd_line; i++)
        add_typed(expansion, expansion->parsed->explicit_cmd_line[i], &typed);
    const Events__OptionList *list = find_section(original, "command options")->option_list;
    for (size_t i = 0; list && i < list->n_option; i++)
        if (is_starlark(expansion, list->option[i]->option_name))
            add_typed(expansion, list->option[i]->combined_form, &typed);
    const Events__ChunkList *targets = find_section(original, "residual")->chunk_list;
    for (size_t i = 0; targets && i < targets->n_chunk; i++)
        if (strcmp(targets->chunk[i], "REDACTED") != 0)
            add_word(&typed, targets->chunk[i]);
    facts_set(expansion->facts, FACT_COMMAND_LINE, text_str(&typed).data);
    text_close(&typed);
}

static void add_options(Expansion *expansion) {
    for (size_t i = 0; i < expansion->parsed->n_cmd_line; i++) {
        const char *text = expansion->parsed->cmd_line[i];
        Id key = option_key(expansion, text);
        Option origin = {0};
        vec_each (candidate, &expansion->candidates) {
            if (candidate->key == key && !candidate->matched) {
                candidate->matched = true;
                origin = candidate->option;
                break;
            }
        }
        option_add(expansion->facts, text, origin.source, origin.section);
    }
    vec_each (candidate, &expansion->candidates)
        if (!candidate->matched && is_starlark(expansion, candidate->option.name))
            facts_add_option(expansion->facts, candidate->option);
    expansion->facts->has_options = true;
}

static bool is_worth_keeping(const Facts *facts, Str name, Str value) {
    if (str_is_one_of(name, "PATH LD_LIBRARY_PATH CC") || option_is_flags_variable(name))
        return true;
    // An option that holds a secret can be masked only by someone who knows the secret.
    bool secret = value.size >= 8 && secrets_is_name(name);
    vec_each (option, &facts->options) {
        Str given, option_name = option_split(str(option->text), &given);
        if ((str_ends(option_name, "_env") && str_equal(given, name)) ||
            (secret && strstr(option->text, value.data)))
            return true;
    }
    return false;
}

static void read_variables(Expansion *expansion) {
    Text kept = {0};
    vec_each (variable, &expansion->variables) {
        Str value = str(*variable), name = str_cut(&value, '=');
        if (str_is(name, "USER") && value.size)
            facts_set(expansion->facts, FACT_USER, value.data);
        if (!is_worth_keeping(expansion->facts, name, value))
            continue;
        for (const char *c = *variable; *c; c++)
            text_add_char(&kept, (char)(*c == '\n' ? ' ' : *c));
        text_add_char(&kept, '\n');
    }
    facts_set(expansion->facts, FACT_INHERITED_ENV, text_str(&kept).data);
    text_close(&kept);
}

bool events_read_invocation(Invocation invocation, Facts *facts, Error *error) {
    const Events__OptionsParsed *parsed = invocation.parsed;
    const Events__OptionList *list =
        find_section(invocation.original, "command options")->option_list;
    if (parsed->n_cmd_line > EVENTS_OPTION_LIMIT ||
        (list && list->n_option > 5 * EVENTS_OPTION_LIMIT))
        return error_set(error, "the build has more options than the limit of %s",
                         units_count(EVENTS_OPTION_LIMIT).text);
    for (size_t i = 0; i < parsed->n_startup_options; i++) {
        Str value = str(parsed->startup_options[i]);
        if (str_skip(&value, "--output_base="))
            facts_set(facts, FACT_OUTPUT_BASE, value.data);
    }

    Expansion expansion = {.facts = facts, .parsed = parsed};
    pool_init(&expansion.keys);
    pool_init(&expansion.applied);
    pool_init(&expansion.aliases);
    for (size_t i = 0; i < parsed->n_cmd_line; i++)
        pool_intern(&expansion.applied, str(parsed->cmd_line[i]));
    read_hidden(&expansion, list);
    expand_sections(&expansion, NULL, 0);
    read_typed(&expansion, invocation.original);
    add_options(&expansion);
    read_variables(&expansion);

    vec_close(&expansion.rc_files);
    vec_close(&expansion.variables);
    vec_close(&expansion.words);
    vec_close(&expansion.candidates);
    pool_close(&expansion.keys);
    pool_close(&expansion.applied);
    pool_close(&expansion.aliases);
    arena_close(&expansion.arena);
    return true;
}
