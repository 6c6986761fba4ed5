// Another Bazel, user or output base: changes that no spawn shows for what they are.
#include "evidence.h"

static const char *say_version(Inquiry *inquiry, const Run *run) {
    const char *stated = run->facts.values[FACT_BAZEL_VERSION];
    int oldest = run->oldest_bazel / 100, newest = run->newest_bazel / 100;
    if (stated)
        return say_brief(inquiry, str(stated), 30);
    if (!oldest || !newest)
        return say(inquiry, "%d or %s", oldest + newest, oldest ? "later" : "earlier");
    return oldest == newest ? say(inquiry, "%d", oldest) : say(inquiry, "%d to %d", oldest, newest);
}

static void describe_change(const Scope *scope, const char *name, const char *before,
                            const char *after) {
    Cause *cause = scope->cause;
    cause->changes.count = cause->shares.count = 0;
    vec_push(&cause->changes, (Change){name, before, after});
    cause->changes_told = true;
}

void version_describe(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *old = say_version(inquiry, before), *new = say_version(inquiry, inquiry->after);
    inquiry_reset_cause(cause, CAUSE_BAZEL_VERSION);
    describe_change(scope, "Bazel", old, new);
    cause->subject = say(inquiry, "Bazel %s", new);
    cause->title = say(inquiry, "Bazel version changed: %s → %s", old, new);
    say_detail(scope, "Each release brings its own tools, default flags and keys.");
    if (inquiry->after->lacks & LACKS_INPUTS)
        say_detail(scope, "A file that was edited at the same time would not show.");
    cause->fix.text = "Pin one version in .bazelversion, and start Bazel with Bazelisk. An upgrade "
                      "costs one full build.";
}

// Without build events, two action caches still differ in their format.
static bool version_differs(const Run *before, const Run *after) {
    if (!before || fact_differs(before, after, FACT_BAZEL_VERSION))
        return before;
    return (before->lacks & after->lacks & LACKS_EVENTS) &&
           (before->oldest_bazel != after->oldest_bazel ||
            before->newest_bazel != after->newest_bazel);
}

static bool follows_version(const Scope *scope) {
    const Cause *cause = scope->cause;
    const Difference *what = &scope->findings.items[0]->what;
    Str name = run_str(scope->inquiry->after, what->name);
    switch (cause->kind) {
    case CAUSE_TOOLCHAIN:
        return !str_starts(str(cause->title), "Compiler") &&
               (strstr(cause->subject, "bazel_tools") || strstr(cause->subject, "local_") ||
                strstr(cause->subject, "remote"));
    case CAUSE_CONFIGURATION:
        return strcmp(cause->subject, "--compilation_mode") != 0;
    case CAUSE_FLAG:
    case CAUSE_PARAM_FILE:
        return !scope->label || scope_is_opaque(scope) || what->names_inputs;
    case CAUSE_ENV:
        return scope_is_opaque(scope) || !str_is_one_of(name, "PATH LD_LIBRARY_PATH") ||
               !fact_differs(scope_earlier_run(scope), scope->inquiry->after, FACT_INHERITED_ENV);
    case CAUSE_SAME_KEY:
        return what->kind == DIFFERENCE_NONE;
    default:
        return cause->kind == CAUSE_GENERATED || cause->kind == CAUSE_INPUTS ||
               cause->kind == CAUSE_UNKNOWN;
    }
}

static void blame_version(const Scope *scope, void *context) {
    Cause **whole = context;
    const Run *before = scope_earlier_run(scope);
    if (!version_differs(before, scope->inquiry->after) || !follows_version(scope))
        return;
    OptionChanges changes = option_changes_find(before, scope->inquiry->after);
    Tie tie = option_ties_select(scope, &changes);
    vec_close(&changes);
    if (tie == TIE_NAMED || tie == TIE_SURE)
        return;
    if (*whole) {
        inquiry_merge(scope->inquiry, scope->cause, *whole);
    } else {
        *whole = scope->cause;
        version_describe(scope, before);
    }
}

void version_step(Inquiry *inquiry) {
    Cause *whole = NULL;
    bool any = false;
    for (const Run *run = inquiry->report->runs; run < inquiry->after; run++)
        any |= version_differs(run, inquiry->after);
    if (any)
        each_cause(inquiry, blame_version, &whole);
    if (whole)
        inquiry_tally(inquiry);
}

void output_base_describe(const Scope *scope, const Run *before) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Run *after = inquiry->after;
    bool user = fact_differs(before, after, FACT_USER);
    bool checkout = !user && fact_differs(before, after, FACT_WORKSPACE);
    Fact fact = user ? FACT_USER : checkout ? FACT_WORKSPACE : FACT_OUTPUT_BASE;
    const char *old = before->facts.values[fact], *new = after->facts.values[fact];
    inquiry_reset_cause(cause, CAUSE_OUTPUT_BASE);
    describe_change(scope, fact_name(fact), old, new);
    cause->subject = new;
    cause->title = say(inquiry, "Another %s: %s → %s",
                       user       ? "user, so another output base"
                       : checkout ? "checkout, so another output base"
                                  : "output base",
                       say_brief(inquiry, str(old), 50), say_brief(inquiry, str(new), 50));
    say_detail(scope, "%s",
               user || checkout
                   ? "Bazel keeps its results apart for each user and each workspace path."
                   : "Its place follows HOME, --output_base and --output_user_root.");
    if (inquiry->uses_cache) {
        cause->fix.text = "The cache did not have these results either: check that both builds use "
                          "the same one, and that the earlier may write to it.";
        return;
    }
    cause->fix.text = user ? "Build as one user, and use sudo only for the program that was built."
                           : "Let all output bases share their results:";
    if (!user)
        say_disk_cache(scope);
}

static void blame_output_base(const Scope *scope, void *context) {
    const Run *before = scope_earlier_run(scope);
    if (scope->cause->kind == CAUSE_SAME_KEY &&
        scope->findings.items[0]->what.kind == DIFFERENCE_NONE &&
        fact_differs(before, scope->inquiry->after, FACT_OUTPUT_BASE)) {
        output_base_describe(scope, before);
        *(bool *)context = true;
    }
}

void output_base_step(Inquiry *inquiry) {
    const Run *before = inquiry->before, *after = inquiry->after;
    bool blamed = false;
    if (after->facts.values[FACT_OUTPUT_BASE])
        each_cause(inquiry, blame_output_base, &blamed);
    bool worked = inquiry->report->reran.spawns || fact_number(after, FACT_SPAWNS_RUN) > 0;
    if (!blamed && worked && !inquiry->uses_cache && !(after->lacks & LACKS_SPAWNS) &&
        fact_differs(before, after, FACT_OUTPUT_BASE))
        inquiry_warn(inquiry, "output_base",
                     "The builds used different output bases%s, so the later could reuse nothing "
                     "of the earlier.",
                     fact_differs(before, after, FACT_USER)
                         ? say(inquiry, " (users %s and %s)", before->facts.values[FACT_USER],
                               after->facts.values[FACT_USER])
                         : "");
}
