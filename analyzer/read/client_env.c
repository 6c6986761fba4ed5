#include "bzwhy/read/client_env.h"

#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/rule_set.h"

static bool is_worth_keeping(const Build *build, const char *name, Str value) {
    if (environment_inherits_by_default(name) || strcmp(name, "CC") == 0 ||
        str_is_one_of(str(name), rules_list(FLAG_VARIABLES)))
        return true;
    // An option that holds a secret can be masked only by someone who knows the secret.
    bool secret = value.size >= 8 && secrets_is_name(str(name));
    vec_each (option, &build->options)
        if ((strings_equal(option_value(option), name) &&
             (option_flag(option)->traits & FLAG_TAKES_VARIABLE)) ||
            (secret && strstr(option->text, value.data)))
            return true;
    return false;
}

void client_env_keep(Build *build, const Strings *variables) {
    Text name = {0};
    build->shell = (Variables){.known = true};
    vec_each (variable, variables) {
        Str value = str(*variable);
        text_truncate(&name, 0);
        text_add(&name, str_cut(&value, '='));
        if (str_is(text_str(&name), "USER") && value.size)
            build->user = build_keep(build, value.data);
        if (is_worth_keeping(build, text_str(&name).data, value))
            build_add_variable(build, &build->shell, text_str(&name), value);
    }
    text_close(&name);
}
