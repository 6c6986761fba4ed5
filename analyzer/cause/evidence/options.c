// Names the options behind each cause, or says that there are none.
#include "bzwhy/bazel/option_reach.h"
#include "evidence.h"

static void say_unreached(const Scope *scope, const OptionChanges *changes) {
    size_t others = 0;
    for (size_t i = 0; i < scope->spawns.count; i++) {
        bool reached = false;
        for (size_t k = 0; k < changes->count && !reached; k++)
            reached = option_reaches(option_change_either(changes->items[k]), scope->inquiry->after,
                                     scope_spawn(scope, i));
        others += !reached;
    }
    if (others)
        say_detail(scope,
                   "It does not itself reach %zu of these actions: they followed, or "
                   "something else changed too.",
                   others);
}

static void replace_description(const Scope *scope, const OptionChanges *changes) {
    Cause *cause = scope->cause;
    bool variables = true;
    vec_each (change, changes)
        variables &= option_sets_variables(option_change_either(*change));
    inquiry_reset_cause(cause, cause->kind == CAUSE_PARAM_FILE ? CAUSE_PARAM_FILE
                               : scope_may_have_moved(scope)   ? CAUSE_CONFIGURATION
                               : variables                     ? CAUSE_ENV
                                                               : CAUSE_FLAG);
    options_title(scope, changes);
}

static bool has_instrumentation(const Scope *scope) {
    vec_each (finding, &scope->findings)
        if (flag_is_instrumentation(flag_text(scope->inquiry, *finding)))
            return true;
    return false;
}

// A repeated flag, a sanitizer, an absolute path and a variable each have a better fix of their
// own.
static bool has_own_fix(const Scope *scope, Tie tie, bool guessed, const Option *config) {
    CauseKind kind = scope->cause->kind;
    if (scope->findings.items[0]->what.repeated || has_instrumentation(scope))
        return true;
    if (tie != TIE_SURE || kind == CAUSE_CONFIGURATION)
        return false;
    if (kind == CAUSE_FLAG)
        return !guessed && !config;
    return kind != CAUSE_ENV || !config;
}

// Nobody knows --test_filter by the variable that Bazel turns it into, or the fixed PATH by its
// value.
static bool is_better_known(const OptionChanges *changes) {
    return options_are_for_tests(changes) ||
           (changes->count == 1 &&
            str_ends(str(option_change_either(changes->items[0])->name), "strict_action_env"));
}

static void name_options(const Scope *scope, const Run *before, const OptionChanges *changes,
                         Tie tie) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Option *config = options_common_config(scope, before, changes);
    bool hidden =
        scope_is_opaque(scope) || cause->kind == CAUSE_PARAM_FILE || scope_may_have_moved(scope);
    bool replaced = hidden || is_better_known(changes);
    if (replaced)
        replace_description(scope, changes);
    bool guessed = cause_drop_guesses(cause);
    if (cause->kind == CAUSE_FLAG || cause->kind == CAUSE_PARAM_FILE)
        cause->subject = config ? config->text : options_say_list(inquiry, changes);
    if (config || tie == TIE_NAMED)
        cause->title = say(inquiry, "%s (%s)", cause->title,
                           config ? say_brief(inquiry, str(config->text), 60)
                                  : options_say_list(inquiry, changes));
    options_say_origins(scope, before, changes);
    if (tie == TIE_NAMED)
        say_detail(scope, "A select() or rule probably turns that option into this change.");
    if (hidden) {
        say_detail(scope, "The evidence hides the change itself, but this is the option that "
                          "reaches such actions.");
        say_unreached(scope, changes);
    }
    if (replaced || !has_own_fix(scope, tie, guessed, config))
        options_say_fix(scope, before, changes);
}

// A fix that rests on a guess falls with it.
static bool retract_guess(Cause *cause, bool suspects) {
    if (!cause_drop_guesses(cause))
        return false;
    cause->fix.text = suspects ? "If no BUILD file changed, give build, run and test the same "
                                 "options, best in .bazelrc."
                               : FIX_NONE;
    cause->fix.bazelrc.count = 0;
    return true;
}

static void say_suspects(const Scope *scope, const Run *before, const OptionChanges *changes) {
    options_say_origins(scope, before, changes);
    say_detail(scope, "%s may be the reason, unless a BUILD or source file changed.",
               changes->count == 1 ? "That option" : "One of those options");
}

// An option such as --action_env=NAME stays the same while the shell changes its value.
static bool comes_from_shell(const Scope *scope) {
    vec_each (option, &scope->inquiry->after->facts.options)
        if (option_sets_variables(option) && option_names_change(option, scope->cause))
            return true;
    return false;
}

static bool changes_standard(const Cause *cause) {
    vec_each (change, &cause->changes)
        if (strcmp(change->name, "-std") == 0)
            return true;
    return false;
}

// A shared list of copts, or the `defines` of a common library, looks just like a --copt.
static void blame_build_files(const Scope *scope, const Run *before) {
    CauseKind kind = scope->cause->kind;
    if (kind != CAUSE_FLAG && (kind != CAUSE_ENV || comes_from_shell(scope)))
        return;
    vec_each (spawn, &scope->spawns) {
        const Run *run = scope->inquiry->report->actions.items[*spawn].baseline_run;
        if (!run || !run->facts.has_options)
            return;
    }
    OptionChanges changes = option_changes_find(before, scope->inquiry->after);
    option_ties_select_unknown(&changes);
    bool guessed = retract_guess(scope->cause, changes.count > 0);
    if (guessed && changes.count)
        say_suspects(scope, before, &changes);
    else if (guessed)
        say_detail(scope, "No option explains it, so probably a BUILD or .bzl file was edited%s.",
                   changes_standard(scope->cause) ? ", or the shell's BAZEL_CXXOPTS changed" : "");
    vec_close(&changes);
}

static bool uses_cache(const Run *run) {
    bool disk = false, remote = false;
    vec_each (option, &run->facts.options) {
        bool set = !str_ends(str(option->text), "=");
        disk = strcmp(option->name, "disk_cache") == 0 ? set : disk;
        remote = str_is_one_of(str(option->name), "remote_cache remote_executor") ? set : remote;
    }
    return disk || remote;
}

// From Bazel 9, whether there is a cache at all is part of every entry in the action cache.
static void describe_cache_switch(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    bool now = uses_cache(inquiry->after);
    if ((cause->kind != CAUSE_UNKNOWN && cause->kind != CAUSE_SAME_KEY) ||
        !inquiry_bazel_at_least(inquiry, 900) || now == uses_cache(before))
        return;
    inquiry_reset_cause(cause, CAUSE_FLAG);
    cause->subject = "--disk_cache or --remote_cache";
    cause->title = say(inquiry, "Cache turned %s: %s", now ? "on" : "off", cause->subject);
    say_detail(scope, "Bazel 9 discards its local results whenever a cache is turned on or off.");
    cause->fix.text = "Set the cache in .bazelrc, so that every command uses it.";
}

// For each cause, the --config that it was put down to, or NULL.
typedef struct {
    const Option *configs[MOST_CAUSES];
    bool merged;
} Bundles;

// One --config that changes compiles, links and tests is one thing that the user did.
static bool join_bundle(const Scope *scope, const Run *before, const OptionChanges *changes,
                        Bundles *bundles) {
    Inquiry *inquiry = scope->inquiry;
    Cause *causes = inquiry->report->causes.items;
    const Option *config = options_common_config(scope, before, changes);
    for (Cause *first = causes; config && first < scope->cause; first++) {
        if (bundles->configs[first - causes] != config)
            continue;
        vec_each (change, &scope->cause->changes)
            if (first->changes_told && scope->cause->kind != CAUSE_PARAM_FILE)
                vec_push(&first->changes, *change);
        vec_push(&first->details,
                 say(inquiry, "That --config also sets %s.", options_say_list(inquiry, changes)));
        inquiry_merge(inquiry, scope->cause, first);
        return bundles->merged = true;
    }
    bundles->configs[scope->cause - causes] = config;
    return false;
}

static void tie_cause(const Scope *scope, void *context) {
    const Run *before = scope_earlier_run(scope);
    OptionChanges changes = option_changes_find(before, scope->inquiry->after);
    bool open = changes.count && scope->cause->kind != CAUSE_BAZEL_VERSION;
    Tie tie = open ? option_ties_select(scope, &changes) : TIE_NONE;
    if (tie == TIE_POSSIBLE) {
        retract_guess(scope->cause, true);
        say_suspects(scope, before, &changes);
    } else if (tie > TIE_POSSIBLE) {
        if (!join_bundle(scope, before, &changes, context))
            name_options(scope, before, &changes, tie);
    } else {
        blame_build_files(scope, before);
        if (open)
            describe_cache_switch(scope, before);
    }
    vec_close(&changes);
}

void options_step(Inquiry *inquiry) {
    Bundles bundles = {0};
    if (inquiry->after->facts.has_options)
        each_cause(inquiry, tie_cause, &bundles);
    if (bundles.merged)
        inquiry_tally(inquiry);
}
