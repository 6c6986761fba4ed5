// Spawns that ran although nothing about them differs.
#include "../describe.h"

static void set_title(const Scope *scope, const char *title) {
    scope->cause->subject = scope_name(scope);
    scope->cause->title = scope->label || scope->mnemonic || scope->spawns.count == 1
                              ? say(scope->inquiry, "%s: %s", title, scope_name(scope))
                              : title;
}

static void describe_cache_miss(const Scope *scope) {
    const Inquiry *inquiry = scope->inquiry;
    const Action *action = &inquiry->report->actions.items[scope->spawns.items[0]];
    if (action->spawn->key && !action->baseline->key) {
        say_detail(scope, "The earlier build used no cache, so it stored nothing for this one.");
        scope->cause->fix.text = "None needed: the results are in the cache now.";
        return;
    }
    say_detail(scope, "Bazel had no local result, and the cache had none either: it was never "
                      "uploaded, it was evicted, or this is another cache.");
    scope->cause->fix.text =
        "Check that the earlier build may write to the cache (credentials, "
        "--noremote_upload_local_results), and that the cache is large enough.";
}

void same_key_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    if (scope->findings.items[0]->what.kind == DIFFERENCE_EXIT_CODE) {
        set_title(scope, "Failed last time too");
        cause->fix.text = "Bazel never caches a failure, so this runs until it succeeds.";
        return;
    }
    set_title(scope, "Nothing differs, yet it ran again");
    if (scope_is_tests(scope)) {
        say_detail(scope, "Tests run again with --nocache_test_results or --runs_per_test, or "
                          "when tagged external.");
        cause->fix.text = "Remove that option or tag, unless the tests must always run.";
    } else if (inquiry->uses_cache) {
        describe_cache_miss(scope);
    } else {
        bool few = inquiry->before && scope->spawns.count * 2 < inquiry->before->spawns.count &&
                   scope->spawns.count == inquiry->after->spawns.count;
        say_detail(scope, few ? "The outputs were probably deleted or changed under bazel-out."
                              : "Bazel's output base was probably lost: `bazel clean`, a fresh "
                                "container, another user or another checkout.");
        if (!few && cause->total.spawns < inquiry->report->reran.spawns)
            say_detail(scope,
                       "If so, the other actions would have run even without their changes.");
        cause->fix.text = "Keep results outside the output base (in a container, on a volume):";
        say_disk_cache(scope);
    }
}

void not_cacheable_describe(const Scope *scope) {
    set_title(scope, "Never cached");
    if (scope_is_tests(scope)) {
        say_detail(scope, "Nothing differs, but the test is tagged external, no-cache or local, or "
                          "ran with --nocache_test_results or --runs_per_test.");
        scope->cause->fix.text = "Remove that tag or option, unless the test must always run.";
        return;
    }
    say_detail(scope, "Nothing differs, but the target is tagged no-cache, no-remote-cache, "
                      "no-remote or local, or its rule asks for that.");
    scope->cause->fix.text = "Remove the tag, or the --modify_execution_info that adds it, unless "
                             "the action must always run.";
}

void evicted_describe(const Scope *scope) {
    set_title(scope, "Evicted from the cache");
    say_detail(scope, "The cache held these very results, and dropped them to make room.");
    scope->cause->fix.text = "Give the cache more room, with `bzwhy serve --max-size`.";
}
