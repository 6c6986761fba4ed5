// A rule set's option shows as several flags and variables, in param files and in the place of its
// standard library, and a transition as all of that. This folds those into one group.
#include "bzwhy/rules/spawn.h"
#include "fold.h"

static bool all_come_with(const Group *part, const LanguageOption *option) {
    vec_each (finding, &part->findings)
        if (!finding_comes_with(part->inquiry, *finding, option))
            return false;
    return true;
}

static bool only_adds_hashes(const Group *part) {
    const Run *run = part->inquiry->after;
    vec_each (finding, &part->findings) {
        Str from = run_str(run, (*finding)->what.before), to = run_str(run, (*finding)->what.after);
        if (!(configuration_has_transition(from) || configuration_has_transition(to)) ||
            !str_equal(configuration_mode(from), configuration_mode(to)))
            return false;
    }
    for (size_t i = 0; i < part->spawns.count; i++) {
        const Action *action = group_action(part, i);
        if (action->baseline && !spawn_label(run, action->spawn).repository.size &&
            !str_equal(spawn_configuration(run, action->spawn),
                       spawn_configuration(run, action->baseline)))
            return false;
    }
    return true;
}

// Javac has in a param file what Turbine has on its command line.
static bool hides_the_same(const Group *part, const Group *whole) {
    const Run *run = part->inquiry->after;
    const ActionType *hiding = spawn_type(run, part->extent.sample);
    const ActionType *showing = spawn_type(run, whole->extent.sample);
    return whole->kind == CAUSE_FLAG && group_difference(whole)->kind == DIFFERENCE_ARGUMENT &&
           hiding->flag_option && !(hiding->traits & ACTION_C_FAMILY) &&
           strings_equal(hiding->flag_option, showing->flag_option) &&
           (!whole->extent.label || whole->extent.label == part->extent.label);
}

static bool follows_option(const Company *company, const Group *part, const Group *whole) {
    const LanguageOption *option = whole->option;
    bool beside = company->beside[group_index(part)] & group_bit(whole);
    if (part->kind == CAUSE_PARAM_FILE)
        return hides_the_same(part, whole) || (option && beside);
    if (!option)
        return false;
    if (part->kind == CAUSE_CONFIGURATION)
        return option->name && option->name[0] == '@' && only_adds_hashes(part);
    // Go has no use for the C toolchain without cgo.
    if (part->kind == CAUSE_TOOLCHAIN)
        return beside && all_findings(part->inquiry, part, came_or_went);
    if (part->kind != CAUSE_FLAG &&
        !(part->kind == CAUSE_ENV && (beside || part->option == option)))
        return false;
    if (part->option == option)
        return true;
    // Of two options that explain each other, the first in the table is meant.
    return group_language(part) == group_language(whole) &&
           !(part->option && part->option < option) && all_come_with(part, option);
}

// The rule's own actions have the setting too, though they stay where they were.
static bool is_under_rule(const Group *part, const Group *whole) {
    const Spawn *rule = whole->transition.rule;
    vec_each (spawn, &part->spawns)
        if (!(part->inquiry->reach[*spawn].total & group_bit(whole)) &&
            !(rule && rule->label && part->inquiry->actions[*spawn].spawn->label == rule->label))
            return false;
    return true;
}

static bool follows_transition(const Company *company, const Group *part, const Group *whole) {
    bool beside = company->beside[group_index(part)] & group_bit(whole);
    switch (part->kind) {
    case CAUSE_FLAG:
    case CAUSE_ENV:
        return beside || (part->option && is_under_rule(part, whole));
    case CAUSE_TOOLCHAIN:
    case CAUSE_PLATFORM:
        return beside;
    case CAUSE_NEW_TARGET:
    case CAUSE_NO_BASELINE:
        return is_under_rule(part, whole);
    default:
        return false;
    }
}

bool fold_options(Inquiry *inquiry, const Company *company) {
    bool folded = false;
    Group *first = inquiry->groups, *end = first + inquiry->group_count;
    for (Group *group = first; group < end; group++)
        if (group_is_live(group)) {
            group->option = group_find_option(group);
            group->transition = group_find_transition(group);
        }
    for (int transitions = 0; transitions < 2; transitions++)
        for (Group *whole = first; whole < end; whole++)
            for (Group *part = first; part < end && group_is_live(whole); part++)
                if (part != whole && group_is_live(part) &&
                    (transitions
                         ? whole->transition.found && follows_transition(company, part, whole)
                         : follows_option(company, part, whole))) {
                    whole->option = whole->option ? whole->option : part->option;
                    groups_merge(part, whole);
                    folded = true;
                }
    return folded;
}
