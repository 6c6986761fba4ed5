// Bazel keeps the analysis of one set of options. Any other set drops it, even if no action
// changes.
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/option.h"
#include "wall.h"

static bool analyses(const Build *build) {
    return build->options.known && (!build->command || command_builds(build->command) ||
                                    str_is_one_of(str(build->command), "cquery aquery"));
}

// It need not be the one that last ran any of these actions.
static const Build *find_last_analysis(const Account *account) {
    const Build *build = account_previous(account, NULL);
    while (build && !analyses(build))
        build = account_previous(account, build);
    return build;
}

// "Build options --copt, --define, and --linkopt have changed". Of more, Bazel names the first two.
static bool is_named(const char *message, const char *name) {
    for (const char *at = message; (at = strstr(at, "--")); at += 2) {
        Str word = {at + 2, strcspn(at + 2, ", ")};
        if (str_is(word, name) || strings_equal(flag_find(word)->name, name))
            return true;
    }
    return false;
}

static BuildChanges find_options(const Account *account, const Build *earlier, bool *named) {
    Arena *arena = account->inquiry->arena;
    BuildChanges all = changes_of_options(earlier, account->build, arena), chosen = {0};
    vec_each (change, &all)
        if (is_named(account->build->analysis_discarded, change->name))
            arena_push(arena, &chosen, *change);
    *named = chosen.count > 0;
    return *named ? chosen : all;
}

static bool is_behind(const Account *account, const Diagnosis *diagnosis,
                      const BuildChanges *options) {
    vec_each (own, &diagnosis->options) {
        if (is_named(account->build->analysis_discarded, own->name))
            return true;
        vec_each (option, options)
            if (own->kind == option->kind && changes_same_setting(own, option))
                return true;
    }
    const char *implied =
        diagnosis->reason == REASON_COVERAGE ? "collect_code_coverage" : diagnosis->inferred_option;
    return implied && is_named(account->build->analysis_discarded, implied);
}

// Whether every command could have it without building anything differently.
static bool is_idle(const Account *account, const Flag *flag) {
    if ((flag->traits & FLAG_FOR_TESTS) || strcmp(flag->name, "test_env") == 0)
        return true;
    return flag->effect != EFFECT_ARGUMENT && !account->inquiry->explanation->reran.spawns;
}

// A `test` or `run` line is read by that command alone.
static void move_to_build_line(Account *account, Diagnosis *delay) {
    vec_each (change, &delay->options) {
        const Option *root = change->origin.root;
        if ((change->before && change->after) || !root->section || option_config(root) ||
            option_is_permanent(root) || strcmp(change->name, "run_under") == 0 ||
            !is_idle(account, option_flag(root)) ||
            strings_equal(delay->before->build.command, account->build->command))
            return;
    }
    vec_each (change, &delay->options)
        remedy_add_line(&account->none, delay, "build", "", change->origin.root->text);
}

static Diagnosis *add_discard(Account *account, const Build *earlier, BuildChanges options,
                              bool named) {
    Diagnosis *delay = account_add_delay(account, REASON_ANALYSIS_DROPPED);
    if (!options.count)
        return delay;
    account_compare_with(account, earlier, delay);
    delay->changes = delay->options = options;
    delay->changes.capacity = 0;
    delay->tie = named || options.count == 1 ? TIE_SURE : TIE_LIKELY;
    delay->confidence = delay->tie == TIE_SURE ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY;
    move_to_build_line(account, delay);
    return delay;
}

static Diagnosis *diagnose_discard(Account *account) {
    const Build *earlier = find_last_analysis(account);
    bool named = false;
    BuildChanges options = earlier ? find_options(account, earlier, &named) : (BuildChanges){0};
    vec_each (diagnosis, &account->of_actions)
        if (is_behind(account, *diagnosis, &options))
            return *diagnosis;
    // A command that we did not see had other options, and so replaced the results too.
    Diagnosis *lost =
        earlier && !options.count ? account_find(account, 1U << CAUSE_SAME_KEY) : NULL;
    return lost ? lost : add_discard(account, earlier, options, named);
}

static Diagnosis *find_clean(const Account *account) {
    Diagnosis *diagnosis = account_find(account, 1U << CAUSE_OUTPUT_BASE);
    return diagnosis && diagnosis->reason == REASON_CLEANED ? diagnosis : NULL;
}

void analysis_charge(Account *account) {
    const Wall *wall = &account->inquiry->explanation->wall;
    int64_t millis = account->uncharged[PHASE_ANALYSIS];
    if (account->is_new_server)
        return;
    Diagnosis *diagnosis = find_clean(account);
    if (!diagnosis && account->build->analysis_discarded)
        diagnosis = diagnose_discard(account);
    if (!diagnosis && wall->divided && millis >= SLOW_MILLIS && millis * 2 >= wall->millis &&
        !account_find(account, 1U << CAUSE_NEW_TARGET | 1U << CAUSE_NO_BASELINE))
        diagnosis = account_add_delay(account, account->build->base_state == BASE_CLEANED
                                                   ? REASON_CLEANED
                                                   : REASON_SLOW_ANALYSIS);
    if (diagnosis)
        account_charge(account, PHASE_ANALYSIS, diagnosis);
}
