// What a report drawn from cache entries must add, so that it claims no more than they show.
#include "bzwhy/base/units.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

// A changed command is reason enough for a miss, and would hide a changed input root.
static void say_inputs(const Scope *scope, void *context) {
    (void)context;
    CauseKind kind = scope->cause->kind;
    if (kind != CAUSE_FLAG && kind != CAUSE_ENV && kind != CAUSE_PLATFORM)
        return;
    size_t count = 0;
    vec_each (index, &scope->spawns) {
        const Action *action = &scope->inquiry->report->actions.items[*index];
        count += action->baseline && !scope->inquiry->blames[*index].weights &&
                 action->baseline->inputs_digest != action->spawn->inputs_digest;
    }
    if (count && !scope_is_opaque(scope))
        say_detail(scope, "The input files of %s differ too; a cache does not say which.",
                   count == scope->spawns.count && count == 1 ? "this action"
                                                              : units_of(count, "action").text);
}

// One action says nothing of which setting changed it.
static void keep_to_facts(const Scope *scope, void *context) {
    (void)context;
    if (scope->cause->kind != CAUSE_FLAG || !scope->cause->fix.bazelrc.count)
        return;
    cause_drop_guesses(scope->cause);
    scope->cause->fix.bazelrc.count = 0;
    scope->cause->fix.text =
        "Look for it in the options of the two builds, and in the target's BUILD file.";
}

void entries_step(Inquiry *inquiry) {
    const Run *before = inquiry->before, *after = inquiry->after;
    Report *report = inquiry->report;
    if (!before || (after->lacks & (LACKS_INPUTS | LACKS_COMMANDS)) != LACKS_INPUTS)
        return;
    each_cause(inquiry, say_inputs, NULL);
    // A Run for one key is named after it.
    if (after->spawns.count == 1 &&
        str_starts(str(after->name), run_text(after, after->spawns.items->key))) {
        each_cause(inquiry, keep_to_facts, NULL);
        Str output = spawn_subject(after, after->spawns.items);
        report->verdict = say(inquiry, "How the two keys for %s differ, as far as the cache knows:",
                              say_brief(inquiry, output, 70));
    } else if (!after->spawns.count) {
        report->verdict = "No new result was stored: nothing missed the cache.";
    } else {
        inquiry_warn(inquiry, "misses_only",
                     "This is what missed the cache, in %s; hits leave no entry.", after->name);
    }
}
