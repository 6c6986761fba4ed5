#include "bzwhy/bazel/option.h"

// "--nostamp" is "stamp" turned off, but some flags' own names begin so.
static Str name_of(const char *text, bool *negated) {
    Str rest = str(text);
    if (!str_skip(&rest, "--"))
        str_skip(&rest, "-");
    Str name = str_cut(&rest, '=');
    *negated = !strchr(text, '=') && !flag_find(name)->name && str_skip(&name, "no");
    return name;
}

Option option_make(const char *text, const char *source, const char *section, Arena *arena) {
    bool negated;
    Str name = name_of(text, &negated);
    const char *known = flag_find(name)->name;
    return (Option){known ? known : arena_str(arena, name), text, source, section};
}

const char *option_value(const Option *option) {
    const char *equals = option ? strchr(option->text, '=') : NULL;
    return equals ? equals + 1 : NULL;
}

const char *option_meaning(const Option *option) {
    const char *value = option_value(option);
    if (!value) {
        bool negated;
        name_of(option->text, &negated);
        return negated ? "0" : "1";
    }
    if (option_flag(option)->syntax & SYNTAX_VALUE)
        return value;
    if (str_is_one_of(str(value), "true True yes t y"))
        return "1";
    return str_is_one_of(str(value), "false False no f n") ? "0" : value;
}

Str option_key(const Option *option) {
    Str value = str(option_meaning(option));
    // --action_env==NAME takes the variable away.
    str_skip(&value, "=");
    return str_cut(&value, '=');
}

bool option_is_on(const Option *option, bool by_default) {
    return option ? strcmp(option_meaning(option), "0") != 0 : by_default;
}

bool option_accumulates(const Option *option) {
    const Flag *flag = option_flag(option);
    return (flag->syntax & SYNTAX_REPEATS) && !(flag->traits & FLAG_KEYED);
}

bool option_was_typed(const Option *option) {
    return strings_equal(option->source, COMMAND_LINE_SOURCE);
}

const char *option_config(const Option *option) {
    const char *colon = option->section ? strchr(option->section, ':') : NULL;
    return colon ? colon + 1 : NULL;
}

bool option_is_permanent(const Option *option) {
    return option->section && str_is_one_of(str(option->section), "build common always");
}

const Option *options_find(const Options *options, const char *names) {
    const Option *last = NULL;
    for (Str rest = str(names); rest.size;) {
        Str name = str_cut(&rest, ' ');
        const char *known = flag_find(name)->name;
        vec_each (option, options)
            if ((!last || option > last) && str_is(known ? str(known) : name, option->name))
                last = option;
    }
    return last;
}

void options_add_typed(const Options *options, bool reaching, Arena *arena, Strings *words) {
    vec_each (option, options) {
        bool reaches =
            option_flag(option)->effect != EFFECT_NONE || strcmp(option->name, "config") == 0;
        if (option_was_typed(option) && reaches == reaching)
            arena_push(arena, words, option->text);
    }
}

bool options_run_nothing(const Options *options) {
    return !option_is_on(options_find(options, "build"), true) ||
           !option_is_on(options_find(options, "analyze"), true) ||
           option_is_on(options_find(options, "check_up_to_date"), false);
}

Str options_mode(const Options *options) {
    const char *mode = option_value(options_find(options, "compilation_mode"));
    return str(mode ? mode : flag_find(str("compilation_mode"))->default_value);
}
