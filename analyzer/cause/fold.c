// One switch shows as many changes: another compiler brings its own flags and files, and so does
// another build mode or a sanitizer. This folds those side effects into the switch.
#include "fold.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"
#include "past.h"

static void find_company(const Inquiry *inquiry, Company *company) {
    memset(company, 0xff, sizeof *company);
    for (size_t i = 0; i < inquiry->after->spawns.count; i++)
        for (uint64_t bits = inquiry->reach[i].direct; bits;) {
            uint32_t group = bits_take(&bits);
            company->beside[group] &= inquiry->reach[i].direct;
            company->behind[group] &= inquiry->reach[i].total;
        }
}

static bool is_no_choice(const Inquiry *inquiry, const Finding *finding) {
    return !c_flag_is_choice(finding_argument(inquiry, finding));
}

static bool is_no_switch(const Inquiry *inquiry, const Finding *finding) {
    return !c_flag_is_instrumentation(finding_argument(inquiry, finding));
}

static bool is_set_by_toolchain(const Inquiry *inquiry, const Finding *finding) {
    return str_starts_one_of(run_str(inquiry->after, finding->what.name),
                             rules_list(TOOLCHAIN_VARIABLES));
}

static bool is_set_for_instrumentation(const Inquiry *inquiry, const Finding *finding) {
    return c_variable_is_instrumentation(run_str(inquiry->after, finding->what.name));
}

static bool is_tool_move(const Inquiry *inquiry, const Finding *finding) {
    return configuration_is_tool(run_str(inquiry->after, finding->what.after));
}

static bool changes_mode(const Inquiry *inquiry, const Finding *finding) {
    return finding->kind == CAUSE_CONFIGURATION &&
           !str_equal(configuration_mode(run_str(inquiry->after, finding->what.before)),
                      configuration_mode(run_str(inquiry->after, finding->what.after)));
}

static bool any_gives(const BuildChanges *changes, Str argument) {
    vec_each (change, changes)
        if (change->kind == CHANGE_OPTION && (option_gives(change->origin.before, argument) ||
                                              option_gives(change->origin.after, argument)))
            return true;
    return false;
}

static bool are_given_by_options(const Group *flags) {
    const BuildChanges *changes =
        past_changes(flags->inquiry, group_action(flags, 0)->baseline_run);
    vec_each (finding, &flags->findings)
        if (!any_gives(changes, finding_argument(flags->inquiry, *finding)))
            return false;
    return true;
}

// A new compiler's own flags reach all that it compiles. A -D or -m that reaches less is a choice.
static bool is_separate_choice(const Inquiry *inquiry, const Group *flags, const Group *toolchain) {
    bool narrower = (toolchain->extent.tools && !flags->extent.tools &&
                     toolchain->extent.tools < toolchain->spawns.count) ||
                    (flags->extent.label && !toolchain->extent.label);
    return (narrower && !all_findings(inquiry, flags, is_no_choice)) || are_given_by_options(flags);
}

static bool follows_switch(const Inquiry *inquiry, const Group *part, const Group *whole,
                           bool beside, bool behind) {
    bool toolchain = whole->kind == CAUSE_TOOLCHAIN;
    switch (part->kind) {
    case CAUSE_FLAG:
        return beside && !(toolchain && is_separate_choice(inquiry, part, whole));
    case CAUSE_ENV:
        return beside && all_findings(inquiry, part, is_set_by_toolchain);
    case CAUSE_SOURCE:
        return beside && all_findings(inquiry, part, came_or_went);
    case CAUSE_DEPENDENCY:
        return beside;
    case CAUSE_PARAM_FILE:
    case CAUSE_GENERATED:
        return behind;
    case CAUSE_CONFIGURATION:
        if (part->transition.found)
            return false;
        // Cross-compiling moves the outputs too.
        if (toolchain)
            return !changes_mode(inquiry, part->findings.items[0]) &&
                   (behind || !all_findings(inquiry, part, is_tool_move));
        return all_findings(inquiry, part, is_tool_move);
    default:
        return false;
    }
}

// A test reads the C toolchain's files only when it collects coverage, so they are no switch.
static bool came_with_coverage(const Group *group) {
    return group->kind == CAUSE_TOOLCHAIN && group->extent.tests &&
           action_coverage_shift(group->inquiry, group_action(group, 0));
}

static bool is_side_effect(const Inquiry *inquiry, const Company *company, const Group *part,
                           const Group *whole) {
    size_t index = group_index(part);
    bool beside = company->beside[index] & group_bit(whole);
    bool behind = company->behind[index] & group_bit(whole);
    CauseKind kind = part->kind;
    switch (whole->kind) {
    case CAUSE_TOOLCHAIN:
    case CAUSE_CONFIGURATION:
        return group_difference(whole)->kind != DIFFERENCE_SYSTEM_FILE &&
               !came_with_coverage(whole) && follows_switch(inquiry, part, whole, beside, behind);
    case CAUSE_STAMP:
        // Only a stamped link is told which variables to fill.
        return kind == CAUSE_FLAG && beside && all_findings(inquiry, whole, came_or_went) &&
               (part->option || (company->beside[group_index(whole)] & group_bit(part)));
    case CAUSE_PLATFORM:
        // The directory of tools is named after a hash of their platform.
        return kind == CAUSE_CONFIGURATION && behind && all_findings(inquiry, part, is_tool_move);
    case CAUSE_FLAG:
        if (all_findings(inquiry, whole, is_no_switch) || !behind)
            return false;
        return kind == CAUSE_PARAM_FILE ||
               (kind == CAUSE_FLAG && !all_findings(inquiry, part, is_no_switch)) ||
               (kind == CAUSE_ENV && all_findings(inquiry, part, is_set_for_instrumentation));
    case CAUSE_SOURCE:
        // A commit both edits and adds files.
        return kind == CAUSE_SOURCE && all_findings(inquiry, part, came_or_went) &&
               !path_repository(run_str(inquiry->after, whole->findings.items[0]->what.name)).size;
    default:
        return false;
    }
}

void groups_fold(Inquiry *inquiry) {
    static const CauseKind wholes[] = {CAUSE_TOOLCHAIN, CAUSE_PLATFORM, CAUSE_CONFIGURATION,
                                       CAUSE_STAMP,     CAUSE_FLAG,     CAUSE_SOURCE};
    Company company;
    find_company(inquiry, &company);
    if (fold_options(inquiry, &company)) {
        groups_tally(inquiry);
        find_company(inquiry, &company);
    }
    Group *first = inquiry->groups, *end = first + inquiry->group_count;
    // A group that was folded away has no cost any more.
    for (size_t i = 0; i < COUNT_OF(wholes); i++)
        for (Group *whole = first; whole < end; whole++)
            for (Group *part = first; whole->kind == wholes[i] && part < end; part++)
                if (part != whole && group_is_live(whole) && group_is_live(part) &&
                    is_side_effect(inquiry, &company, part, whole))
                    groups_merge(part, whole);
    groups_tally(inquiry);
}
