// Recognises a rule set's option by what it does to commands.
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

// An option's value may hold flags of its own: "-gcflags -race".
static bool is_listed(const Inquiry *inquiry, const Finding *finding, const char *list) {
    const Difference *what = &finding->what;
    if (!list)
        return false;
    if (what->kind == DIFFERENCE_ENV || what->kind == DIFFERENCE_SETTING)
        return str_is_one_of(run_str(inquiry->after, what->name), list);
    for (Str rest = finding_argument(inquiry, finding); rest.size;) {
        Str word = str_cut(&rest, ' ');
        if (str_is_one_of(word, list) || str_is_one_of(c_flag_name(word), list))
            return true;
    }
    return false;
}

bool finding_is_sign(const Inquiry *inquiry, const Finding *finding, const LanguageOption *option) {
    return is_listed(inquiry, finding, option->signs);
}

bool finding_comes_with(const Inquiry *inquiry, const Finding *finding,
                        const LanguageOption *option) {
    return is_listed(inquiry, finding, option->signs) ||
           is_listed(inquiry, finding, option->companions);
}

static bool group_shows(const Group *group, const LanguageOption *option) {
    bool before = false, after = false;
    vec_each (finding, &group->findings)
        if (finding_is_sign(group->inquiry, *finding, option)) {
            before |= (*finding)->what.before != ABSENT;
            after |= (*finding)->what.after != ABSENT;
        }
    return option->traits & OPTION_ALWAYS_SHOWS ? before && after : before || after;
}

const RuleSet *group_language(const Group *group) {
    const Run *run = group->inquiry->after;
    return rule_set_find(run_str(run, run->spawns.items[group->findings.items[0]->spawn].mnemonic));
}

const LanguageOption *group_find_option(const Group *group) {
    if (group->kind != CAUSE_FLAG && group->kind != CAUSE_ENV)
        return NULL;
    const RuleSet *set = group_language(group);
    for (const LanguageOption *option = set->options; option && option->signs; option++)
        if (group_shows(group, option))
            return option;
    return NULL;
}
