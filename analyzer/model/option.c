#include "bzwhy/option.h"

Str option_split(Str text, Str *value) {
    str_skip(&text, "--");
    if (memchr(text.data, '=', text.size)) {
        *value = text;
        return str_cut(value, '=');
    }
    *value = str(str_skip(&text, "no") ? "0" : "1");
    return text;
}

void option_add(Facts *facts, const char *text, const char *source, const char *section) {
    Str value, name = option_split(str(text), &value);
    facts_add_option(facts, (Option){.name = arena_copy(&facts->arena, name.data, name.size),
                                     .text = text,
                                     .source = source,
                                     .section = section});
}
