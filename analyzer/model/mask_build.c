// Masks what is known of a build besides its spawns.
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/mask.h"

// The values of a repeated option are one command, as in `--test_arg=--password --test_arg=x`.
typedef struct {
    Secrets *secrets;
    SecretCommand command;
    const char *option; // whose values those are
    bool awaits_value;  // it came without "="
    Arena *arena;
} Words;

const char *mask_named(const char *name, const char *text, Secrets *secrets, Arena *arena) {
    Text masked = {0};
    if (text && secrets_mask(secrets, str(name), str(text), &masked))
        return text_finish(&masked, arena);
    text_close(&masked);
    return text;
}

const char *mask_text(const char *text, Secrets *secrets, Arena *arena) {
    return mask_named("", text, secrets, arena);
}

// Returns what of `word` is a value: all, what follows its "=", or nothing.
static Str take_option(Words *words, Str word) {
    // Such a value may look like an option, and so may all that follows "--".
    bool is_value = words->awaits_value && str_ends(str(words->option), "_arg");
    words->awaits_value = false;
    if (is_value || !str_starts(word, "--") || str_is(str(words->option), "--"))
        return word;
    Str value = word, option = str_cut(&value, '=');
    if (!str_is(option, words->option)) {
        words->command = (SecretCommand){0};
        words->option = arena_str(words->arena, option);
    }
    words->awaits_value = option.size == word.size;
    return value;
}

static const char *mask_word(Words *words, const char *word) {
    word = mask_text(word, words->secrets, words->arena);
    Str value = take_option(words, str(word));
    Text masked = {0};
    text_add(&masked, (Str){word, (size_t)(value.data - word)});
    if (value.size && secrets_mask_argument(words->secrets, &words->command, value, &masked))
        return text_finish(&masked, words->arena);
    text_close(&masked);
    return word;
}

// Takes the next word off a line that is quoted as for a shell, and returns it as it was written.
static Str cut_shell_word(Str *line, Text *unquoted) {
    size_t size = 0;
    text_truncate(unquoted, 0);
    for (char quote = 0; size < line->size && (quote || line->data[size] != ' '); size++) {
        char c = line->data[size];
        if (quote ? c == quote : c == '\'' || c == '"')
            quote = (char)(quote ? 0 : c);
        else if (!quote && str_starts(str_from(*line, size), "\\'"))
            text_add_char(unquoted, line->data[++size]);
        else
            text_add_char(unquoted, c);
    }
    Str word = {line->data, size};
    *line = str_from(*line, size + (size < line->size));
    return word;
}

static const char *mask_command_line(const char *line, Secrets *secrets, Arena *arena) {
    Words words = {.secrets = secrets, .option = "", .arena = arena};
    Text masked = {0}, unquoted = {0};
    for (Str rest = str(line); rest.size;) {
        Str written = cut_shell_word(&rest, &unquoted);
        const char *word = mask_word(&words, text_str(&unquoted).data);
        if (str_is(text_str(&unquoted), word))
            text_printf(&masked, "%s%.*s", masked.size ? " " : "", STR_ARG(written));
        else
            text_add_shell_word(&masked, word);
    }
    text_close(&unquoted);
    return text_finish(&masked, arena);
}

static void mask_variables(Variables *variables, Secrets *secrets, Arena *arena) {
    vec_each (variable, variables)
        variable->value = mask_named(variable->name, variable->value, secrets, arena);
}

void mask_learn_build(const Build *build, Secrets *secrets) {
    vec_each (variable, &build->container.variables)
        secrets_learn(secrets, str(variable->name), str(variable->value));
    vec_each (variable, &build->shell)
        secrets_learn(secrets, str(variable->name), str(variable->value));
    Arena scratch = {0};
    Words words = {.secrets = secrets, .option = "", .arena = &scratch};
    vec_each (option, &build->options)
        mask_word(&words, option->text);
    arena_close(&scratch);
}

static bool may_mask(const BuildField *field, const Secrets *secrets) {
    // A stored build needs its paths and targets, even where a password is a word in one.
    if (secrets->sealing && str_is_one_of(str(field->name), "user workspace output_base compiler "
                                                            "compiler_identity targets own_cache"))
        return false;
    return (field->type == FIELD_STRING || field->type == FIELD_LINES) &&
           !str_is(str(field->name), "command_line");
}

void mask_build(Build *build, Secrets *secrets) {
    Arena *arena = &build->arena;
    Words words = {.secrets = secrets, .option = "", .arena = arena};
    vec_each (option, &build->options)
        option->text = mask_word(&words, option->text);
    if (build->command_line)
        build->command_line = mask_command_line(build->command_line, secrets, arena);
    mask_variables(&build->container.variables, secrets, arena);
    mask_variables(&build->shell, secrets, arena);
    vec_each (refetch, &build->refetches) {
        const char *name = refetch->trigger == TRIGGER_VARIABLE ? refetch->name : "";
        refetch->before = mask_named(name, refetch->before, secrets, arena);
        refetch->after = mask_named(name, refetch->after, secrets, arena);
    }
    for (const BuildField *field = build_fields; field->name; field++) {
        const char *text = may_mask(field, secrets) ? build_field_get(build, field, arena) : NULL;
        const char *masked = mask_text(text, secrets, arena);
        if (masked != text)
            build_field_set(build, field, masked);
    }
}
