// `bazel coverage` instruments compiles and links, wraps each test in a script, and gives it other
// variables, inputs and timeouts. All of that is one cause.
#include "bzwhy/rules/coverage.h"
#include "../shown/shown.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "option_ties.h"

// +1 if the finding shows that coverage was turned on, -1 if off, else 0.
static int direction_shown(const Inquiry *inquiry, const Finding *finding) {
    const Difference *what = &finding->what;
    const Action *action = &inquiry->actions[finding->spawn];
    bool shows =
        what->kind == DIFFERENCE_ENV || coverage_is_argument(finding_argument(inquiry, finding));
    return shows ? action_coverage_shift(inquiry, action) : 0;
}

static int find_direction(const Inquiry *inquiry, const Run *before) {
    const Build *now = &inquiry->after->build;
    if (before && before->build.command && now->command &&
        coverage_is_asked_for(now) != coverage_is_asked_for(&before->build))
        return coverage_is_asked_for(now) ? 1 : -1;
    int direction = 0;
    for (size_t i = 0; i < inquiry->findings.count && !direction; i++)
        direction = direction_shown(inquiry, &inquiry->findings.items[i]);
    return direction;
}

static bool run_collects(const Run *run) {
    vec_each (spawn, &run->spawns)
        if (coverage_is_collected(run, spawn))
            return true;
    return false;
}

// The compiles and tests that would show it may all lack a baseline, which leaves a link's params.
static bool seems_turned_on(const Group *group, const Run *before) {
    const Inquiry *inquiry = group->inquiry;
    if (group->kind != CAUSE_PARAM_FILE || !before || before->build.command)
        return false;
    for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++)
        if (run_collects(run))
            return false;
    return run_collects(inquiry->after);
}

static bool is_symptom(const Group *group, const Finding *finding) {
    const Run *run = group->inquiry->after;
    const Difference *what = &finding->what;
    const Spawn *spawn = &run->spawns.items[finding->spawn];
    bool test = spawn_is_test(run, spawn);
    switch (what->kind) {
    case DIFFERENCE_ENV:
        return coverage_is_mentioned(run_str(run, what->name));
    case DIFFERENCE_ARGUMENT:
        return coverage_is_argument(finding_argument(group->inquiry, finding));
    case DIFFERENCE_SETTING:
        return test && str_is(run_str(run, what->name), "timeout");
    case DIFFERENCE_DEPENDENCY: // a test reads the sources and notes of what it measures
        return test;
    case DIFFERENCE_INPUT:
        return CAME_OR_WENT(what) && (coverage_is_mentioned(run_str(run, what->name)) ||
                                      (test && finding->kind != CAUSE_SOURCE));
    default:
        return cause_is_first_run(finding->kind) && coverage_is_mentioned(spawn_owner(run, spawn));
    }
}

static bool follows_coverage(const Group *group, const Diagnosis *shown, bool tied) {
    const Run *run = group->inquiry->after;
    bool reaches = spawn_type(run, group->extent.sample)->role != ROLE_OTHER;
    if (group->kind == CAUSE_PARAM_FILE)
        return !tied && reaches;
    if (evidence_is_hashed(group))
        return !tied || (reaches && group->kind == CAUSE_FLAG && (run->lacks & LACKS_DIGESTS));
    if (shown->reason == REASON_BUILD_MODE || shown->reason == REASON_COMPILER)
        return false;
    // Flags and variables that change together share a cause. Files need not.
    bool each =
        group->kind != CAUSE_FLAG && group->kind != CAUSE_ENV && group->kind != CAUSE_CONFIGURATION;
    vec_each (finding, &group->findings)
        if (is_symptom(group, *finding) != each)
            return !each;
    return each;
}

static bool is_chosen(const Inquiry *inquiry, const Finding *finding) {
    const Difference *what = &finding->what;
    Str name = run_str(inquiry->after, what->name);
    if (what->kind == DIFFERENCE_CONFIGURATION)
        return !coverage_is_mentioned(run_str(inquiry->after, what->before)) &&
               !coverage_is_mentioned(run_str(inquiry->after, what->after));
    if (what->kind == DIFFERENCE_ENV)
        return !str_contains_one_of(name, "COV LLVM") && !environment_is_set_by_bazel(name.data);
    return c_flag_is_choice(finding_argument(inquiry, finding));
}

// Whatever else reaches just the same actions is in the same group.
static void add_bystanders(const Group *group, Diagnosis *proposal) {
    vec_each (finding, &group->findings)
        if (is_chosen(group->inquiry, *finding) && !is_symptom(group, *finding))
            change_add(group, proposal, finding_change(group, *finding));
}

// One that only a select() may notice has no place in a certain cause. Returns whether any had.
static bool add_options(const Group *group, const BuildChanges *options, Diagnosis *proposal) {
    bool added = false;
    vec_each (change, options) {
        if (proposal->confidence == CONFIDENCE_CERTAIN &&
            (option_flag(change_option(change))->traits & FLAG_CONDITIONAL))
            continue;
        change_add(group, proposal, *change);
        added = true;
    }
    return added;
}

static void advise(const Group *group, const Build *covering, Diagnosis *proposal) {
    if (group->kind == CAUSE_CONFIGURATION) {
        proposal->remedy.kind = REMEDY_BOTH_KEPT;
    } else if (build_is_command(covering, "coverage") &&
               !options_find(&covering->options, "platform_suffix")) {
        remedy_add_line(group, proposal, "coverage", "--platform_suffix=", "coverage");
        proposal->remedy.price = PRICE_REBUILD;
    }
}

Support coverage_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    int direction = find_direction(group->inquiry, shown->before);
    bool guessed = !direction && seems_turned_on(group, shown->before);
    direction += guessed;
    if (!direction)
        return SUPPORT_NONE;
    BuildChanges options;
    bool tied = option_ties_find(group, shown, &options) >= TIE_LIKELY;
    bool by_others = false;
    vec_each (change, &options)
        by_others |= tied && !coverage_is_mentioned(str(change_value(change)));
    if (!follows_coverage(group, shown, by_others))
        return SUPPORT_NONE;

    const Build *covering = direction > 0 ? &group->inquiry->after->build : &shown->before->build;
    *proposal = proposal_start(group, REASON_COVERAGE);
    proposal->earlier = covering->command ? covering : NULL;
    proposal->confidence =
        guessed || evidence_is_hashed(group) ? CONFIDENCE_LIKELY : CONFIDENCE_CERTAIN;
    change_add(group, proposal,
               (BuildChange){.kind = CHANGE_SETTING,
                             .name = "collect_code_coverage",
                             .before = direction > 0 ? "0" : "1",
                             .after = direction > 0 ? "1" : "0"});
    if (!by_others || !add_options(group, &options, proposal))
        add_bystanders(group, proposal);
    advise(group, covering, proposal);
    return SUPPORT_MATCHED;
}
