// The outputs moved to another directory under bazel-out, so nothing built before could be used.
#include "../describe.h"
#include "bzwhy/bazel/paths.h"

// The flags that people chose and that changed along with the mode, on one side.
static const char *list_choices(const Scope *scope, bool added) {
    Strings flags = {0};
    vec_each (finding, &scope->findings) {
        Str flag = flag_text(scope->inquiry, *finding);
        if (flag_is_choice(flag) && ((*finding)->what.before == ABSENT) == added)
            vec_push(&flags, flag.data);
    }
    return flags.count ? say_list(scope->inquiry, &flags, 6) : NULL;
}

static void say_copts(const Scope *scope, bool added) {
    // The most widespread flag is in every compile. One in far fewer is a target's own.
    uint32_t compiles = 0;
    vec_each (finding, &scope->findings) {
        Str flag = flag_text(scope->inquiry, *finding);
        if (flag.size && !compiles)
            compiles = (*finding)->spawns;
        if (flag_is_choice(flag) && ((*finding)->what.before == ABSENT) == added &&
            (*finding)->spawns * 10 >= compiles * 9 && scope->cause->fix.bazelrc.count < 6)
            say_bazelrc(scope, "build", "--copt=", flag.data);
    }
}

static void describe_mode(const Scope *scope, Str before, Str after) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    cause->subject = "--compilation_mode";
    cause->title =
        say(inquiry, "Build mode changed: -c %.*s → -c %.*s", STR_ARG(before), STR_ARG(after));
    // Nobody asks for the default, so the other mode is the one that was meant.
    bool forgotten = str_is(after, "fastbuild");
    if (forgotten)
        say_detail(scope,
                   "This command had no -c %.*s. Each mode builds its own copy of "
                   "everything, and `bazel run` does not remember the options of `bazel build`.",
                   STR_ARG(before));
    else
        say_detail(scope, "Each mode builds its own copy of everything, and keeps it: switching "
                          "back costs nothing until sources change.");
    cause->fix.text = "To use one mode for build, run and test, set it in .bazelrc:";
    say_bazelrc(scope, "build",
                "--compilation_mode=", say(inquiry, "%.*s", STR_ARG(forgotten ? before : after)));
    say_copts(scope, !forgotten);
}

static void describe_move(const Scope *scope, Str before, Str after) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    cause->subject = after.data;
    cause->title = say(inquiry, "Output directory moved: %s → %s", say_brief(inquiry, before, 50),
                       say_brief(inquiry, after, 50));
    if (configuration_is_tool(after))
        say_detail(scope, "Tools are built there. Its name follows the execution platform, the "
                          "--host_* options and the Bazel version.");
    else if (str_contains(before, "-ST-") || str_contains(after, "-ST-"))
        say_detail(scope, "The ST hash stands for the settings that a rule's transition changed; "
                          "`bazel config` lists and compares them.");
    else
        say_detail(scope, "Its name follows --cpu, --platforms and --platform_suffix.");
    cause->fix.text = "None needed if you switched on purpose: both directories are kept. "
                      "Otherwise give every command the same options, best in .bazelrc.";
}

void configuration_describe(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    const Finding *move = NULL;
    vec_each (finding, &scope->findings) {
        if ((*finding)->what.kind != DIFFERENCE_CONFIGURATION)
            continue;
        say_change(scope, *finding);
        if (!move || configuration_is_tool(run_str(run, move->what.after)))
            move = *finding;
    }
    if (!move)
        return;
    flags_add_changes(scope);
    scope->cause->changes_told = true;
    Str before = run_str(run, move->what.before), after = run_str(run, move->what.after);
    Str old_mode = configuration_mode(before), new_mode = configuration_mode(after);
    if (old_mode.size && new_mode.size && !str_equal(old_mode, new_mode))
        describe_mode(scope, old_mode, new_mode);
    else
        describe_move(scope, before, after);

    const char *lost = list_choices(scope, false), *gained = list_choices(scope, true);
    if (lost)
        say_detail(scope, "The compiles also lost %s.", lost);
    if (gained)
        say_detail(scope, "The compiles also gained %s.", gained);
}
