// The same command on the same inputs gave another result.
#include "../describe.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

static const char *digest_of(const Run *run, const Spawn *spawn, Id path) {
    vec_each (file, &spawn->produced)
        if (run->files.items[*file].path == path)
            return run_text(run, run->files.items[*file].digest);
    return NULL;
}

static void describe_flaky(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    vec_each (finding, &scope->findings) {
        const Action *action = &inquiry->report->actions.items[(*finding)->spawn];
        vec_push(&cause->changes,
                 (Change){say(inquiry, "%.*s", STR_ARG(spawn_owner(inquiry->after, action->spawn))),
                          say(inquiry, "exit code %d", action->baseline->exit_code),
                          say(inquiry, "exit code %d", action->spawn->exit_code)});
    }
    cause->subject = cause->changes.items[0].name;
    cause->title = say(inquiry, "Passes and fails on the same inputs: %s", scope_name(scope));
    cause->fix.text = "It is flaky, was interrupted, or depends on something that it does not "
                      "declare. `bazel test --runs_per_test=20` shows how often a test fails.";
}

// When most compiles by one system compiler change at once, the compiler did.
static bool blames_compiler(const Scope *scope) {
    const Inquiry *inquiry = scope->inquiry;
    const Spawn *sample = scope_spawn(scope, 0);
    if (scope->spawns.count < 2 || !spawn_main_source(inquiry->after, sample) ||
        !str_starts(run_str(inquiry->after, sample->args.items[0]), "/"))
        return false;
    size_t reproduced = 0;
    vec_each (finding, &inquiry->findings) {
        const Action *action = &inquiry->report->actions.items[finding->spawn];
        reproduced += finding->kind == CAUSE_SAME_KEY && action->reran &&
                      action->spawn->mnemonic == sample->mnemonic;
    }
    return scope->spawns.count > reproduced;
}

static void describe_compiler(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    cause->subject = say_id(inquiry, scope_spawn(scope, 0)->args.items[0]);
    cause->title = say(inquiry, "Same commands, other outputs: %s", scope_name(scope));
    say_detail(scope,
               "%s was probably replaced in place. Bazel does not track files outside the "
               "workspace, so a cache would mix the two compilers' outputs.",
               say_brief(inquiry, str(cause->subject), 70));
    cause->fix.text = "Use a toolchain that Bazel downloads, or keep a separate cache for each "
                      "compiler. If the compiler is the same, look for a time or a path in the "
                      "object files.";
}

void nondeterministic_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    if (scope->findings.items[0]->what.kind == DIFFERENCE_EXIT_CODE) {
        describe_flaky(scope);
        return;
    }
    Strings names = {0};
    vec_each (finding, &scope->findings) {
        const Action *action = &inquiry->report->actions.items[(*finding)->spawn];
        Id path = (*finding)->what.name;
        if (!path)
            continue;
        vec_push(&names, path_short(run_str(inquiry->after, path)).data);
        vec_push(&cause->changes, (Change){say_id(inquiry, path),
                                           digest_of(action->baseline_run, action->baseline, path),
                                           digest_of(inquiry->after, action->spawn, path)});
    }
    cause->changes_told = true;
    cause->subject = names.count ? names.items[0] : scope_name(scope);
    const char *outputs = say_list(inquiry, &names, 2);
    if (blames_compiler(scope)) {
        describe_compiler(scope);
        return;
    }
    cause->title = say(inquiry, "Output is not reproducible: %s", outputs);
    say_detail(scope,
               "%s wrote other bytes from the same command and inputs, so what reads them "
               "can never be a cache hit.",
               scope_name(scope));
    if (!scope_spawn(scope, 0)->cacheable)
        say_detail(scope, "It is also marked as not cacheable, so every clean build runs it.");
    cause->fix.text = "Compare the two versions of the file, and remove the time, path or random "
                      "order that the action writes into it.";
}
