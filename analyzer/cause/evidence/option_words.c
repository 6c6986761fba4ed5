// Puts changed options into words: what they are, where they were set, and how to steady them.
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/option_reach.h"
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

static const char *say_change_origin(const Scope *scope, const Run *before, OptionChange change) {
    const Run *after = scope->inquiry->after;
    return change.after ? say_origin(scope->inquiry, change.after, after, before)
                        : say_origin(scope->inquiry, change.before, before, after);
}

// Options that came to one place, or went from it, share a sentence.
static bool go_together(const Scope *scope, const Run *before, OptionChange a, OptionChange b) {
    bool came = a.after && b.after && !a.before && !b.before;
    bool went = a.before && b.before && !a.after && !b.after;
    return (came || went) &&
           strcmp(say_change_origin(scope, before, a), say_change_origin(scope, before, b)) == 0;
}

static void say_alike(const Scope *scope, const Run *before, const OptionChanges *alike) {
    Inquiry *inquiry = scope->inquiry;
    OptionChange first = alike->items[0];
    const char *now = say_command(inquiry, inquiry->after), *then = say_command(inquiry, before);
    const char *options = options_say_list(inquiry, alike);
    const char *origin = say_change_origin(scope, before, first);
    if (!first.after)
        say_detail(scope, "The earlier %s had %s%s; this %s did not.", then, options, origin, now);
    else
        say_detail(scope, "This %s had %s%s; the earlier %s %s.", now, options, origin,
                   strcmp(now, then) ? then : "one",
                   first.before ? say(inquiry, "had %s", brief(inquiry, first.before)) : "did not");
}

void options_say_origins(const Scope *scope, const Run *before, const OptionChanges *changes) {
    size_t told = 0;
    for (int sentence = 0; sentence < OPTIONS_SHOWN && told < changes->count; sentence++) {
        OptionChanges alike = {.items = changes->items + told, .count = 1};
        while (told + alike.count < changes->count &&
               go_together(scope, before, alike.items[0], alike.items[alike.count]))
            alike.count++;
        say_alike(scope, before, &alike);
        told += alike.count;
    }
    if (told < changes->count)
        say_detail(scope, "%s changed with them.",
                   units_of(changes->count - told, "more option").text);
}

bool options_are_for_tests(const OptionChanges *changes) {
    vec_each (change, changes)
        if (option_reach(option_change_either(*change)->name) != REACH_TEST)
            return false;
    return true;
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
    if (options_are_for_tests(changes)) {
        fix->text =
            "None needed if you meant it: a test's result counts only for the same options.";
        return;
    }
    if (permanent) {
        fix->text = "None needed if the rc file was edited on purpose: this is paid once. "
                    "Otherwise give every machine and shell the same rc files.";
        return;
    }
    // Keeps what was added; if nothing was, restores what was dropped.
    vec_each (change, changes) {
        const Option *root = change_root(scope, before, *change);
        if ((change->after != NULL) == added && !is_permanent(root) && fix->bazelrc.count < 6)
            say_bazelrc(scope, option_reach(root->name) == REACH_TEST ? "test" : "build", "",
                        root->text);
    }
    say_rc_fix(scope);
}

const char *options_say_list(Inquiry *inquiry, const OptionChanges *changes) {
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
    cause->subject = options_say_list(inquiry, changes);
    cause->title =
        say(inquiry, "Option%s %s: %s", changes->count == 1 ? "" : "s", verb, cause->subject);
}

const Option *options_common_config(const Scope *scope, const Run *before,
                                    const OptionChanges *changes) {
    const Option *config = change_root(scope, before, changes->items[0]);
    vec_each (change, changes)
        if (change_root(scope, before, *change) != config)
            return NULL;
    return strcmp(config->name, "config") == 0 ? config : NULL;
}
