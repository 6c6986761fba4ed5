#include "bzwhy/bazel/option.h"

Str option_split(Str text, Str *value) {
    str_skip(&text, "--");
    if (memchr(text.data, '=', text.size)) {
        *value = text;
        return str_cut(value, '=');
    }
    *value = str(str_skip(&text, "no") ? "0" : "1");
    return text;
}

Str option_meaning(const char *text) {
    Str value;
    if (option_accumulates(option_split(str(text), &value)))
        return value;
    if (str_is_one_of(value, "true yes"))
        return str("1");
    return str_is_one_of(value, "false no") ? str("0") : value;
}

bool option_accumulates(Str name) {
    return str_ends(name, "opt") ||
           str_is_one_of(name, "config features host_features test_arg extra_toolchains");
}

bool option_is_default(const char *text) {
    return str_is_one_of(str(text), "--compilation_mode=fastbuild --strip=sometimes");
}

bool option_is_flags_variable(Str name) {
    return str_is_one_of(name, "BAZEL_CONLYOPTS BAZEL_CXXOPTS BAZEL_LINKOPTS BAZEL_LINKLIBS");
}

void option_add(Facts *facts, const char *text, const char *source, const char *section) {
    Str value, name = option_split(str(text), &value);
    facts_add_option(facts, (Option){.name = arena_copy(&facts->arena, name.data, name.size),
                                     .text = text,
                                     .source = source,
                                     .section = section});
}
