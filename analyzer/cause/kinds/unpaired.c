// Spawns that no earlier Run has: known to be new, or with no baseline to compare with.
#include "../describe.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

// Lists the spawns' owners as changes, and returns the first few in words.
static const char *list_owners(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Indexes seen = {0};
    Strings names = {0};
    // What was asked for runs last.
    for (size_t i = scope->spawns.count; i-- > 0;) {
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
    bool fits = cause->changes.count == 1 || strlen(owners) <= 56;
    cause->title = say(scope->inquiry, "Not built before: %s",
                       fits ? owners : units_of(cause->changes.count, "target").text);
    if (!fits)
        say_detail(scope, "They are %s.", owners);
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
static void say_new_setting(const Scope *scope) {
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

// For each set, a source below it whose digest an earlier Run has otherwise; or 0.
static Id *find_edited_sources(const Inquiry *inquiry) {
    const Run *after = inquiry->after;
    Indexes digest_by_path = {0};
    for (const Run *run = inquiry->diff->runs; run < after; run++)
        vec_each (file, &run->files)
            *indexes_at(&digest_by_path, file->path) = file->digest;
    Id *edited = memory_alloc(after->sets.count, sizeof *edited);
    for (size_t i = 0; i < after->sets.count; i++) {
        vec_each (index, &after->sets.items[i].files) {
            const File *file = &after->files.items[*index];
            Id old = *indexes_at(&digest_by_path, file->path);
            if (old && old != file->digest && !path_is_output(run_str(after, file->path)))
                edited[i] = file->path;
        }
        vec_each (member, &after->sets.items[i].sets)
            edited[i] = edited[*member] ? edited[*member] : edited[i];
    }
    vec_close(&digest_by_path);
    return edited;
}

// Or they may read a file that is known to have been edited since.
static void say_edited_source(const Scope *scope) {
    Id *edited = find_edited_sources(scope->inquiry);
    Indexes readers = {0};
    Id suspect = 0;
    uint32_t most = 0;
    for (size_t i = 0; i < scope->spawns.count; i++) {
        Id path = edited[scope_spawn(scope, i)->inputs];
        if (path && ++*indexes_at(&readers, path) > most)
            suspect = path, most++;
    }
    if (suspect)
        say_detail(scope,
                   "%s was edited, and is an input of %s of them: that is probably why they ran.",
                   say_brief(scope->inquiry, run_str(scope->inquiry->after, suspect), 70),
                   units_count(most).text);
    vec_close(&readers);
    free(edited);
}

void no_baseline_describe(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const char *owners = list_owners(scope);
    cause->subject = inquiry->before ? inquiry->before->name : inquiry->after->name;
    cause->title = say(inquiry, "Nothing earlier to compare with: %s",
                       units_of(scope->spawns.count, "action").text);
    say_detail(scope, "%s to %s.", scope->spawns.count == 1 ? "It belongs" : "They belong", owners);
    if (inquiry->before)
        say_detail(scope, "A log holds only what ran, so these are new, or were up to date in the "
                          "earlier build.");
    say_new_setting(scope);
    say_edited_source(scope);
    cause->fix.text = "Add the log of the last full build: `bzwhy FULL BEFORE AFTER`. Or run "
                      "`bzwhy init` once, and every build is recorded.";
}
