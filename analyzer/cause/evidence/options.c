// Names the options behind each cause, and where they were set.
#include "evidence.h"

enum { OPTIONS_SHOWN = 3, OPTION_COLUMNS = 60, DEEPEST_CONFIG = 32 };

static const char *brief(Inquiry *inquiry, const Option *option) {
    return say_brief(inquiry, str(option->text), OPTION_COLUMNS);
}

static const Option *find_config(const Run *run, const char *name) {
    vec_each (option, &run->facts.options) {
        Str value = str(option->text);
        if (str_skip(&value, "--config=") && str_is(value, name))
            return option;
    }
    return NULL;
}

// The outermost --config that brought the option and that the other build lacks, or else itself.
static const Option *root_of(const Option *option, const Run *run, const Run *other) {
    for (int depth = 0; depth < DEEPEST_CONFIG; depth++) {
        const char *colon = option->section ? strchr(option->section, ':') : NULL;
        const Option *config = colon ? find_config(run, colon + 1) : NULL;
        if (!config || find_config(other, colon + 1))
            break;
        option = config;
    }
    return option;
}

static const Option *change_root(const Scope *scope, const Run *before, OptionChange change) {
    const Run *after = scope->inquiry->after;
    return change.after ? root_of(change.after, after, before)
                        : root_of(change.before, before, after);
}

static const char *say_file(Inquiry *inquiry, const Run *run, const Option *option) {
    Str path = str(option->source), inner = path;
    const char *workspace = run->facts.values[FACT_WORKSPACE];
    bool inside = workspace && str_skip(&inner, workspace) && str_skip(&inner, "/");
    return say_brief(inquiry, inside ? inner : path, OPTION_COLUMNS);
}

static const char *say_place(Inquiry *inquiry, const Run *run, const Option *option) {
    if (!option->source)
        return "";
    if (!option->section)
        return " on the command line";
    return say(inquiry, " on a `%s` line of %s", option->section, say_file(inquiry, run, option));
}

static const char *say_origin(Inquiry *inquiry, const Option *option, const Run *run,
                              const Run *other) {
    const Option *root = root_of(option, run, other);
    if (root == option)
        return say_place(inquiry, run, option);
    return say(inquiry, " through %s%s (`%s` in %s)", brief(inquiry, root),
               say_place(inquiry, run, root), option->section, say_file(inquiry, run, option));
}

static const char *say_command(Inquiry *inquiry, const Run *run) {
    const char *command = run->facts.values[FACT_COMMAND];
    return command ? say(inquiry, "`bazel %s`", command) : "build";
}

void options_say_origins(const Scope *scope, const Run *before, const OptionChanges *changes) {
    Inquiry *inquiry = scope->inquiry;
    const Run *after = inquiry->after;
    const char *now = say_command(inquiry, after), *then = say_command(inquiry, before);
    for (size_t i = 0; i < changes->count && i < OPTIONS_SHOWN; i++) {
        const Option *old = changes->items[i].before, *new = changes->items[i].after;
        if (!new)
            say_detail(scope, "The earlier %s had %s%s; this %s did not.", then,
                       brief(inquiry, old), say_origin(inquiry, old, before, after), now);
        else
            say_detail(scope, "This %s had %s%s; the earlier %s %s.", now, brief(inquiry, new),
                       say_origin(inquiry, new, after, before), strcmp(now, then) ? then : "one",
                       old ? say(inquiry, "had %s", brief(inquiry, old)) : "did not");
    }
    if (changes->count > OPTIONS_SHOWN)
        say_detail(scope, "%zu more options changed with them.", changes->count - OPTIONS_SHOWN);
}

// Only editing the file changes a line that every command reads.
static bool is_permanent(const Option *option) {
    return option->section && str_is_one_of(str(option->section), "build common always");
}

void options_say_fix(const Scope *scope, const Run *before, const OptionChanges *changes) {
    Fix *fix = &scope->cause->fix;
    bool added = false, permanent = true;
    vec_each (change, changes) {
        added |= change->after != NULL;
        permanent &= is_permanent(change_root(scope, before, *change));
    }
    fix->bazelrc.count = 0;
    if (permanent) {
        fix->text = "None needed if the rc file was edited on purpose: this is paid once. "
                    "Otherwise give every machine and shell the same rc files.";
        return;
    }
    // Keeps what was added; if nothing was, restores what was dropped.
    vec_each (change, changes) {
        const Option *root = change_root(scope, before, *change);
        if ((change->after != NULL) == added && !is_permanent(root) && fix->bazelrc.count < 6)
            say_bazelrc(scope, strcmp(root->name, "test_arg") ? "build" : "test", "", root->text);
    }
    say_rc_fix(scope);
}

static const char *say_options(Inquiry *inquiry, const OptionChanges *changes) {
    Strings names = {0};
    vec_each (change, changes)
        vec_push(&names, option_change_either(*change)->text);
    return say_list(inquiry, &names, OPTIONS_SHOWN);
}

void options_title(const Scope *scope, const OptionChanges *changes) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *verb = NULL;
    cause->changes.count = 0;
    vec_each (change, changes) {
        vec_push(&cause->changes,
                 (Change){say(inquiry, "--%s", option_change_either(*change)->name),
                          change->before ? change->before->text : NULL,
                          change->after ? change->after->text : NULL});
        const char *own = say_verb(vec_last(&cause->changes));
        verb = !verb || strcmp(verb, own) == 0 ? own : "changed";
    }
    cause->changes_told = changes->count <= OPTIONS_SHOWN;
    cause->subject = say_options(inquiry, changes);
    cause->title =
        say(inquiry, "Option%s %s: %s", changes->count == 1 ? "" : "s", verb, cause->subject);
}

// The --config that all the changes came with, or NULL.
static const Option *common_config(const Scope *scope, const Run *before,
                                   const OptionChanges *changes) {
    const Option *config = change_root(scope, before, changes->items[0]);
    vec_each (change, changes)
        if (change_root(scope, before, *change) != config)
            return NULL;
    return strcmp(config->name, "config") == 0 ? config : NULL;
}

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

static void name_options(const Scope *scope, const Run *before, const OptionChanges *changes,
                         Tie tie) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Option *config = common_config(scope, before, changes);
    bool hidden =
        scope_is_opaque(scope) || cause->kind == CAUSE_PARAM_FILE || scope_may_have_moved(scope);
    if (hidden)
        replace_description(scope, changes);
    cause_drop_guesses(cause);
    if (cause->kind == CAUSE_FLAG || cause->kind == CAUSE_PARAM_FILE)
        cause->subject = config ? config->text : say_options(inquiry, changes);
    if (config || tie == TIE_NAMED)
        cause->title = say(inquiry, "%s (%s)", cause->title,
                           config ? brief(inquiry, config) : say_options(inquiry, changes));
    options_say_origins(scope, before, changes);
    if (tie == TIE_NAMED)
        say_detail(scope, "A select() or rule probably turns that option into this change.");
    if (hidden) {
        say_detail(scope, "The evidence hides the change itself, but this is the option that "
                          "reaches such actions.");
        say_unreached(scope, changes);
    }
    // A repeated flag, a sanitizer and a search path each have a better fix of their own.
    bool special =
        scope->findings.items[0]->what.repeated || has_instrumentation(scope) ||
        (tie == TIE_SURE && cause->kind != CAUSE_FLAG && cause->kind != CAUSE_CONFIGURATION) ||
        (tie == TIE_SURE && !cause->fix.bazelrc.count && !config);
    if (hidden || !special)
        options_say_fix(scope, before, changes);
}

static void say_suspects(const Scope *scope, const Run *before, const OptionChanges *changes) {
    options_say_origins(scope, before, changes);
    say_detail(scope, "%s may be the reason, unless a BUILD or source file changed.",
               changes->count == 1 ? "That option" : "One of those options");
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

static void tie_cause(const Scope *scope, void *context) {
    (void)context;
    const Run *before = scope_earlier_run(scope);
    OptionChanges changes = option_changes_find(before, scope->inquiry->after);
    bool open = changes.count && scope->cause->kind != CAUSE_BAZEL_VERSION;
    Tie tie = open ? option_ties_select(scope, &changes) : TIE_NONE;
    if (tie == TIE_POSSIBLE)
        say_suspects(scope, before, &changes);
    else if (tie > TIE_POSSIBLE)
        name_options(scope, before, &changes, tie);
    else if (open)
        describe_cache_switch(scope, before);
    vec_close(&changes);
}

void options_step(Inquiry *inquiry) {
    if (inquiry->after->facts.has_options)
        each_cause(inquiry, tie_cause, NULL);
}
