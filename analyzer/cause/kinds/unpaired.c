// Spawns that no earlier Run has: known to be new, or with no baseline to compare with.
#include "../describe.h"
#include "bzwhy/spawn.h"
#include "bzwhy/units.h"

// Lists the spawns' owners as changes, and returns the first few in words.
static const char *list_owners(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Indexes seen = {0};
    Strings names = {0};
    for (size_t i = 0; i < scope->spawns.count; i++) {
        const Spawn *spawn = scope_spawn(scope, i);
        if (spawn->label && !indexes_visit(&seen, spawn->label, true))
            continue;
        const char *name = say(inquiry, "%.*s", STR_ARG(spawn_owner(inquiry->after, spawn)));
        vec_push(&names, name);
        vec_push(&scope->cause->changes, (Change){name, NULL, name});
    }
    vec_close(&seen);
    scope->cause->changes_told = true;
    return say_list(inquiry, &names, 3);
}

void new_target_describe(const Scope *scope) {
    Cause *cause = scope->cause;
    const char *owners = list_owners(scope);
    cause->subject = cause->changes.items[0].name;
    cause->title = say(scope->inquiry, "Not built before: %s", owners);
    cause->fix.text = "None needed: new work has to run once.";
}

static bool has_added(const Inquiry *inquiry, const Spawn *spawn, const Finding *finding) {
    const Difference *what = &finding->what;
    if (what->kind == DIFFERENCE_ARGUMENT)
        vec_each (argument, &spawn->args)
            if (*argument == what->after)
                return true;
    return what->kind == DIFFERENCE_ENV && what->after != ABSENT &&
           run_lookup(inquiry->after, spawn->env, say_id(inquiry, what->name)) == what->after;
}

// The spawns cannot be compared, but they may carry what others are known to have gained.
static void say_suspect(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    const Finding *suspect = NULL;
    vec_each (finding, &inquiry->findings)
        if ((finding->what.kind == DIFFERENCE_ARGUMENT || finding->what.kind == DIFFERENCE_ENV) &&
            finding->what.after != ABSENT && (!suspect || finding->spawns > suspect->spawns))
            suspect = finding;
    size_t count = 0;
    for (size_t i = 0; suspect && i < scope->spawns.count; i++)
        count += has_added(inquiry, scope_spawn(scope, i), suspect);
    if (count == 0)
        return;
    Id name = suspect->what.name ? suspect->what.name : suspect->what.after;
    say_detail(scope, "%s of them have the new %s too, which is probably why they ran.",
               units_count(count).text, say_brief(inquiry, run_str(inquiry->after, name), 50));
}

void no_baseline_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *owners = list_owners(scope);
    cause->subject = inquiry->before ? inquiry->before->name : inquiry->after->name;
    cause->title = say(inquiry, "Nothing earlier to compare with: %s",
                       units_of(scope->spawns.count, "action").text);
    say_detail(scope, "They belong to %s.", owners);
    say_detail(scope, "A log holds only what ran, so these are new, or were up to date in the "
                      "earlier build.");
    say_suspect(scope);
    cause->fix.text = "Add the log of the last full build: `bzwhy FULL BEFORE AFTER`. Or run "
                      "`bzwhy init` once, and every build is recorded.";
}
