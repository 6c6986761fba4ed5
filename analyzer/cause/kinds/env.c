// An environment variable of the actions changed.
#include "../describe.h"

static bool has_entry(Str list, Str entry) {
    while (list.size)
        if (str_equal(str_cut(&list, ':'), entry))
            return true;
    return false;
}

// The entries of one search path that the other lacks, or NULL.
static const char *entries_only_in(Inquiry *inquiry, const char *list, const char *other) {
    enum { MOST_ENTRIES = 1000 }; // the search is quadratic
    Strings names = {0};
    Str rest = str(list);
    for (int i = 0; rest.size && i < MOST_ENTRIES; i++) {
        Str entry = str_cut(&rest, ':');
        if (!has_entry(str(other), entry))
            vec_push(&names, entry.size ? say(inquiry, "%.*s", STR_ARG(entry)) : "an empty entry");
    }
    return names.count ? say_list(inquiry, &names, 3) : NULL;
}

static bool is_search_path(const Change *change) {
    return str_ends(str(change->name), "PATH") && change->before && change->after;
}

static const char *say_entries(Inquiry *inquiry, const Change *change) {
    const char *gained = entries_only_in(inquiry, change->after, change->before);
    const char *lost = entries_only_in(inquiry, change->before, change->after);
    if (gained && lost)
        return say(inquiry, "%s gained %s, and lost %s", change->name, gained, lost);
    if (gained || lost)
        return say(inquiry, "%s %s %s", change->name, gained ? "gained" : "lost",
                   gained ? gained : lost);
    return say(inquiry, "%s has the same entries, reordered or repeated", change->name);
}

static void title_one(const Scope *scope, const char *place) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Change *change = &cause->changes.items[0];
    const char *what;
    if (is_search_path(change))
        what = say_entries(inquiry, change);
    else if (change->before && change->after)
        what = say(inquiry, "%s=%s → %s", change->name, change->before, change->after);
    else
        what = say(inquiry, "%s=%s", change->name, change->after ? change->after : change->before);
    cause->changes_told = strlen(what) <= 64 || is_search_path(change);
    if (strlen(what) > 64 && is_search_path(change))
        say_detail(scope, "%s.", what);
    cause->title = say(inquiry, "Environment variable %s%s: %s", say_verb(change), place,
                       strlen(what) <= 64 ? what : change->name);
}

static void fix_search_path(const Scope *scope) {
    say_detail(scope, "Actions inherit it from the shell that starts Bazel, so an IDE, SSH, sudo "
                      "or a virtualenv each rebuild everything.");
    if (inquiry_bazel_at_least(scope->inquiry, 900)) {
        scope->cause->fix.text = "This Bazel fixes PATH unless told otherwise: remove any bare "
                                 "--action_env=PATH and --noincompatible_strict_action_env.";
        return;
    }
    scope->cause->fix.text = "Give actions a fixed PATH, and remove any bare --action_env=PATH. "
                             "This costs one more full build:";
    say_bazelrc(scope, "build", "--incompatible_strict_action_env", "");
}

// Keeps the new values; if all the variables were dropped, restores them.
static void say_variable_lines(const Scope *scope, const char *option) {
    Inquiry *inquiry = scope->inquiry;
    const Cause *cause = scope->cause;
    bool any_set = false;
    vec_each (change, &cause->changes)
        any_set |= change->after != NULL;
    // On a `test` line, --test_env would drop the analysis cache at each switch from `build`.
    vec_each (change, &cause->changes)
        if (cause->changes.count <= 4 && (change->after != NULL) == any_set)
            say_bazelrc(
                scope, "build", say(inquiry, "%s=", option),
                say(inquiry, "%s=%s", change->name, any_set ? change->after : change->before));
}

static bool is_set_by_bazel(const char *name) {
    return str_starts_one_of(str(name), "TEST_ TESTBRIDGE_ RUNFILES_ COVERAGE XML_OUTPUT_FILE") ||
           str_is_one_of(str(name), "PWD JAVA_RUNFILES PYTHON_RUNFILES");
}

static void fix_variables(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    if (is_set_by_bazel(cause->changes.items[0].name)) {
        say_detail(scope, "Bazel sets it itself, from the target's attributes and from options "
                          "such as --test_filter.");
        cause->fix.text = FIX_NONE;
        return;
    }
    bool tools = scope->tools == scope->spawns.count && inquiry_bazel_at_least(inquiry, 400);
    const char *option = scope_is_tests(scope) ? "--test_env"
                         : tools               ? "--host_action_env"
                                               : "--action_env";
    if (scope->label)
        say_detail(scope, "This looks like %s, or an edit to this target's attributes.", option);
    else
        say_detail(
            scope,
            "This is what %s looks like. Without a value, that option takes it from the shell.",
            option);
    say_variable_lines(scope, option);
    if (cause->fix.bazelrc.count)
        cause->fix.text = "If the actions need it, give it one value in .bazelrc:";
    else
        cause->fix.text = say(inquiry,
                              "Remove it from %s unless the actions need it: every new "
                              "value reruns them. --repo_env reaches only repository rules.",
                              option);
}

void env_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    Indexes seen = {0};
    Strings names = {0};
    bool inherited = false;
    vec_each (finding, &scope->findings) {
        if (!indexes_visit(&seen, (*finding)->what.name, true))
            continue;
        say_change(scope, *finding);
        vec_push(&names, vec_last(&cause->changes)->name);
        inherited |= str_is_one_of(str(*vec_last(&names)), "PATH LD_LIBRARY_PATH");
    }
    vec_close(&seen);
    cause->subject = say_list(inquiry, &names, 3);
    const char *place = inherited               ? ""
                        : scope->label          ? say(inquiry, " in %s", scope_name(scope))
                        : scope_is_tests(scope) ? " for tests"
                                                : "";
    if (cause->changes.count == 1) {
        title_one(scope, place);
    } else {
        cause->title = say(inquiry, "Environment variables changed%s: %s", place, cause->subject);
        vec_each (change, &cause->changes)
            if (is_search_path(change) && cause->details.count < 2)
                say_detail(scope, "%s.", say_entries(inquiry, change));
        cause->changes_told = cause->details.count == cause->changes.count;
    }
    if (inherited)
        fix_search_path(scope);
    else
        fix_variables(scope);
}
