// Bazel keeps only the latest result of each action, so two commands or branches that take turns
// each rebuild what the other replaced.
#include "../evidence/evidence.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/option_reach.h"
#include "recall.h"

// Going there and back once is only a trial.
enum { HABITUAL_SWITCHES = 3 };

static bool same_branch(const Facts *a, const Facts *b) {
    return facts_agree(a, b, FACT_GIT_BRANCH);
}

// How often builds went from one side to the other.
static size_t count_switches(const Inquiry *inquiry, const Facts *then,
                             bool (*same)(const Facts *, const Facts *)) {
    const Facts *now = &inquiry->after->facts;
    Timeline past = timeline_between(recall_timeline(inquiry), NULL, now);
    const Facts *last = NULL;
    size_t switches = 0;
    vec_each (facts, &past) {
        if (!facts_same_place(facts, now) || facts_value_is(facts, FACT_COMMAND, "clean"))
            continue;
        const Facts *side = same(facts, now) ? now : same(facts, then) ? then : last;
        switches += last && side != last;
        last = side;
    }
    return switches;
}

// An option that the fix would put in .bazelrc, and that this build had on its command line.
static const Option *find_typed(const Fix *fix, const Facts *facts) {
    vec_each (line, &fix->bazelrc)
        vec_each (option, &facts->options)
            if (!option->section && option->source && str_ends(str(*line), option->text))
                return option;
    return NULL;
}

static void say_how_to_move(const Scope *scope, const Facts *then) {
    Inquiry *inquiry = scope->inquiry;
    Fix *fix = &scope->cause->fix;
    const Option *dropped = find_typed(fix, then);
    const Option *added = find_typed(fix, &inquiry->after->facts);
    if (!dropped == !added)
        return;
    fix->text = option_accumulates(str((dropped ? dropped : added)->name))
                    ? "Set it in .bazelrc and stop typing it, or it will arrive twice:"
                    : "Set it in .bazelrc, so that every command has it:";
    if (dropped)
        say_detail(scope,
                   "What is built now lacks it, so the fix costs one more rebuild. If you can do "
                   "without it, just drop it from %s, and nothing runs again.",
                   recall_name(inquiry, then));
}

static bool is_due_to_options(const Scope *scope) {
    OptionChanges changes = option_changes_find(scope_earlier_run(scope), scope->inquiry->after);
    bool tied = changes.count && option_ties_select(scope, &changes) > TIE_POSSIBLE;
    vec_close(&changes);
    return tied;
}

static void say_commands(const Scope *scope, const Facts *then) {
    Inquiry *inquiry = scope->inquiry;
    const Facts *now = &inquiry->after->facts;
    if (!then->has_options || !now->has_options || options_are_equivalent(then, now) ||
        !is_due_to_options(scope))
        return;
    size_t switches = count_switches(inquiry, then, options_are_equivalent);
    if (switches >= HABITUAL_SWITCHES) {
        say_detail(scope, "%s and %s keep overwriting each other's outputs: %zu switches so far.",
                   recall_name(inquiry, then), recall_name(inquiry, now), switches);
        say_last_first(scope);
    }
    say_how_to_move(scope, then);
}

static void say_branches(const Scope *scope, const Facts *then) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Facts *now = &inquiry->after->facts;
    const char *from = then->values[FACT_GIT_BRANCH];
    const char *to = now->values[FACT_GIT_BRANCH];
    // A new branch starts at the same commit, and changes no file.
    if (!from || !to || same_branch(then, now) || facts_agree(then, now, FACT_GIT_COMMIT))
        return;
    // They were up to date on this branch since, so this is an edit.
    const Facts *last = recall_last_success(inquiry, then);
    if (last && facts_run_number(last) > facts_run_number(then) && same_branch(last, now))
        return;
    from = say_brief(inquiry, str(from), 40);
    to = say_brief(inquiry, str(to), 40);
    size_t switches = count_switches(inquiry, then, same_branch);
    if (switches < 2) {
        say_detail(scope, "The branch changed from %s to %s.", from, to);
        return;
    }
    say_detail(scope, "%s.", cause->title);
    say_detail(scope, "Bazel keeps only the latest result of each action: %zu switches so far.",
               switches);
    cause->title = say(inquiry, "Branches %s and %s keep overwriting each other", from, to);
    if (!inquiry->uses_cache) {
        cause->fix.text = "Make switching back cheap with a cache that keeps both:";
        say_disk_cache(scope);
    }
}

void recall_overwriting(const Scope *scope) {
    const Facts *then = recall_baseline(scope);
    if (!then || !facts_run_number(then) || !facts_same_place(then, &scope->inquiry->after->facts))
        return;
    switch (scope->cause->kind) {
    case CAUSE_SOURCE:
        say_branches(scope, then);
        break;
    case CAUSE_FLAG:
    case CAUSE_PARAM_FILE:
    case CAUSE_ENV:
    case CAUSE_TOOLCHAIN:
    case CAUSE_PLATFORM:
        say_commands(scope, then);
        break;
    default:
        break;
    }
}
