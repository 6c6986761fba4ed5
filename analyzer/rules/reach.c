#include "bzwhy/rules/reach.h"

#include "bzwhy/base/text.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"

// "--per_file_copt=+included,-excluded@flags". An expression that only Java can read is left out.
static bool parse_filters(const Option *option, FileFilters *filters) {
    Str value = str(option ? option_meaning(option) : "");
    for (Str list = str_cut(&value, '@'); list.size;) {
        Str expression = str_cut(&list, ',');
        FileFilter filter = {.excludes = str_skip(&expression, "-")};
        str_skip(&expression, "+");
        Text text = {0};
        text_add(&text, expression);
        if (regcomp(&filter.expression, text_str(&text).data, REG_EXTENDED | REG_NOSUB) == 0)
            vec_push(filters, filter);
        text_close(&text);
    }
    return option != NULL;
}

void change_reach_init(ChangeReach *reach, const BuildChange *option_change) {
    *reach = (ChangeReach){.flag = option_flag(change_option(option_change))};
    if (!(reach->flag->traits & FLAG_FILTERED))
        return;
    reach->had_filter = parse_filters(option_change->origin.before, &reach->before);
    reach->has_filter = parse_filters(option_change->origin.after, &reach->after);
}

static void close_filters(FileFilters *filters) {
    vec_each (filter, filters)
        regfree(&filter->expression);
    vec_close(filters);
}

void change_reach_close(ChangeReach *reach) {
    close_filters(&reach->before);
    close_filters(&reach->after);
}

static bool passes(const FileFilters *filters, const char *source, const char *label) {
    bool listed = false, included = false;
    vec_each (filter, filters) {
        bool matches = regexec(&filter->expression, source, 0, NULL, 0) == 0 ||
                       regexec(&filter->expression, label, 0, NULL, 0) == 0;
        if (filter->excludes && matches)
            return false;
        listed |= !filter->excludes;
        included |= matches;
    }
    return included || !listed;
}

static bool reaches_source(const ChangeReach *reach, const Run *run, const Spawn *spawn) {
    const char *family = reach->flag->family;
    bool only_c = strcmp(family, "conlyopt") == 0, only_cxx = strcmp(family, "cxxopt") == 0;
    bool filtered = reach->flag->traits & FLAG_FILTERED;
    Id source = only_c || only_cxx || filtered ? spawn_main_source(run, spawn) : 0;
    if (!source)
        return true;
    if (!filtered)
        return c_source_kind(run_str(run, source)) == (only_c ? C_SOURCE_C : C_SOURCE_CXX);
    const char *path = run_text(run, source), *label = run_text(run, spawn->label);
    return (reach->had_filter && passes(&reach->before, path, label)) ||
           (reach->has_filter && passes(&reach->after, path, label));
}

bool change_reaches(const ChangeReach *reach, const Run *run, const Spawn *spawn) {
    const Flag *flag = reach->flag;
    Str output = run_str(run, spawn_main_output(run, spawn));
    bool tool = spawn_builds_tool(run, spawn) || message_is_for_tool(output);
    if (!flag_can_matter(flag) || (flag->traits & (tool ? FLAG_SPARES_TOOLS : FLAG_FOR_TOOLS)))
        return false;
    if (!(flag->traits & FLAG_SOME_ACTIONS))
        return true;
    const ActionType *type =
        spawn->mnemonic ? spawn_type(run, spawn) : action_type_of_output(output);
    // Until Bazel 7, archiving counts as linking.
    if (type->role == ROLE_LINK && file_is_archive(output))
        return false;
    return type->options && str_is_one_of(str(flag->family), type->options) &&
           reaches_source(reach, run, spawn);
}

Str option_arguments(const Option *option, char *separator) {
    *separator = '\0';
    if (!option)
        return str("");
    const Flag *flag = option_flag(option);
    Str rest = str(option_meaning(option));
    if (flag->traits & FLAG_FILTERED) {
        *separator = ',';
        str_cut(&rest, '@');
    } else if (flag->traits & FLAG_TAKES_VARIABLE) {
        *separator = ':';
        return str_is_one_of(str_cut(&rest, '='), rules_list(FLAG_VARIABLES)) ? rest : str("");
    } else if (strcmp(flag->family, "run_under") == 0) {
        *separator = ' ';
    } else if (flag->effect != EFFECT_ARGUMENT) {
        return str("");
    }
    return rest;
}

bool option_gives(const Option *option, Str argument) {
    char separator;
    for (Str rest = option_arguments(option, &separator); rest.size;)
        if (str_equal(str_cut(&rest, separator), argument))
            return true;
    return false;
}
