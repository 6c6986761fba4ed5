#include "bzwhy/bazel/environment.h"

#include <ctype.h>

#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/version.h"

static const char INHERITED_BY_DEFAULT[] = "PATH LD_LIBRARY_PATH";

bool environment_inherits_by_default(const char *name) {
    return str_is_one_of(str(name), INHERITED_BY_DEFAULT);
}

bool environment_is_set_by_bazel(const char *name) {
    return str_starts_one_of(str(name), "TEST_ TESTBRIDGE_ RUNFILES_ COVERAGE XML_OUTPUT_FILE") ||
           str_is_one_of(str(name), "PWD JAVA_RUNFILES PYTHON_RUNFILES");
}

// A development build has no version, and is taken as the newest.
static bool is_bazel_9(const Build *build) {
    int version = version_number(build->bazel_version);
    return version == 0 || version >= VERSION_WITH_STRICT_ENV;
}

static void apply_options(const Build *build, const char *flags, const char *name, EnvRule *rule) {
    vec_each (option, &build->options) {
        if (!str_is_one_of(str(option->name), flags) || !option_value(option))
            continue;
        Str rest = str(option_value(option));
        bool removes = str_skip(&rest, "=");
        if (!str_skip(&rest, name))
            continue;
        if (rest.size == 0)
            *rule = (EnvRule){removes ? ENV_ABSENT : ENV_INHERITED, NULL, option};
        else if (str_skip(&rest, "="))
            *rule = (EnvRule){ENV_FIXED, rest.data, option};
    }
}

EnvRule environment_rule(const Build *build, Audience audience, const char *name) {
    const Option *strict = options_find(&build->options, "incompatible_strict_action_env");
    EnvRule rule = {.kind = ENV_ABSENT};
    if (environment_inherits_by_default(name) && !option_is_on(strict, is_bazel_9(build)))
        rule.kind = ENV_INHERITED;
    else if (strcmp(name, "PATH") == 0)
        rule.kind = ENV_FIXED;
    apply_options(build, audience == AUDIENCE_TOOL ? "host_action_env" : "action_env", name, &rule);
    if (audience == AUDIENCE_TEST)
        apply_options(build, "test_env", name, &rule);
    return rule;
}

bool environment_inherits(const Build *build, const char *name) {
    for (Audience audience = 0; audience < AUDIENCE_COUNT; audience++)
        if (environment_rule(build, audience, name).kind == ENV_INHERITED)
            return true;
    return false;
}

static void add_name(Strings *names, Str name, Arena *arena) {
    if (!strings_have(names, name))
        arena_push(arena, names, arena_str(arena, name));
}

void environment_names(const Build *build, Arena *arena, Strings *names) {
    for (Str rest = str(INHERITED_BY_DEFAULT); rest.size;)
        add_name(names, str_cut(&rest, ' '), arena);
    vec_each (option, &build->options) {
        FlagTraits traits = option_flag(option)->traits;
        if ((traits & FLAG_ENVIRONMENT) && (traits & FLAG_TAKES_VARIABLE) && option_value(option))
            add_name(names, option_key(option), arena);
    }
}

// Repository rules see --action_env too, until Bazel 9.
static EnvRule rule_for_repositories(const Build *build, const char *name) {
    EnvRule rule = {.kind = ENV_INHERITED};
    apply_options(build, is_bazel_9(build) ? "repo_env" : "repo_env action_env", name, &rule);
    return rule;
}

const char *environment_for_repositories(const Build *build, const char *name) {
    return rule_for_repositories(build, name).value;
}

const Option *environment_option_for_repositories(const Build *build, const char *name) {
    return rule_for_repositories(build, name).option;
}

bool environment_path_has(const char *path, Str entry) {
    char separator = environment_path_separator(path);
    for (Str list = str(path); list.size;)
        if (str_equal(str_cut(&list, separator), entry))
            return true;
    return false;
}

bool environment_path_is_strict(const char *path) {
    return strings_equal(path, ENVIRONMENT_STRICT_PATH) ||
           strings_equal(path, "/bin:/usr/bin:/sbin:/usr/sbin");
}

bool environment_path_is_plain(const char *path) {
    for (Str rest = str(path); rest.size;)
        if (!str_is_one_of(str_cut(&rest, ':'), "/bin /usr/bin /usr/local/bin /sbin /usr/sbin "
                                                "/usr/local/sbin /usr/games /usr/local/games"))
            return false;
    return true;
}

Str environment_path_find_tools(const char *path) {
    for (Str rest = str(path); rest.size;) {
        Str entry = str_cut(&rest, ':');
        if (str_contains_one_of(entry, "env/ envs/ venv conda mamba node_modules /nix/ .nix- "
                                       "homebrew linuxbrew /shims /.nvm/ /.sdkman/ /cuda"))
            return entry;
    }
    return str("");
}

char environment_path_separator(const char *value) {
    bool has_drive = isalpha((unsigned char)value[0]) && value[1] == ':' &&
                     (value[2] == '\\' || (value[2] == '/' && !strchr(value + 2, ':')));
    return has_drive || strchr(value, ';') ? ';' : ':';
}

bool environment_name_is_plain(const char *name) {
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")];
}
