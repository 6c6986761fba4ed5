// An action's last result was out of reach: the output base was cleaned, vanished, or is another.
// Whatever else changed about the action, as PATH does under sudo, it would have run.
#include "../evidence/evidence.h"
#include "recall.h"

static const Facts *find_loss(const Inquiry *inquiry, const Run *baseline) {
    const Facts *now = &inquiry->after->facts;
    if (!baseline || !facts_same_place(&baseline->facts, now))
        return NULL;
    return timeline_find_loss(recall_timeline(inquiry), &baseline->facts, now);
}

static void add_finding(Inquiry *inquiry, uint32_t spawn, uint32_t finding) {
    uint32_t cause = inquiry->findings.items[finding].cause;
    List *own = &inquiry->blames[spawn].findings;
    uint32_t *longer = arena_alloc(&inquiry->report->arena, (own->count + 1) * sizeof *longer);
    for (uint32_t i = 0; i < own->count; i++) {
        Finding *other = &inquiry->findings.items[longer[i] = own->items[i]];
        if (other->kind == CAUSE_SAME_KEY && other->what.kind == DIFFERENCE_NONE)
            other->cause = cause;
    }
    longer[own->count] = finding;
    *own = (List){longer, own->count + 1};
}

static void describe_clean(const Scope *scope, const Facts *loss) {
    Inquiry *inquiry = scope->inquiry;
    Timeline earlier = timeline_between(recall_timeline(inquiry), NULL, loss);
    const Facts *clean = NULL;
    vec_each (facts, &earlier)
        if (facts_same_place(facts, loss) && facts_value_is(facts, FACT_COMMAND, "clean"))
            clean = facts;
        else if (facts != loss && !facts_value_is(facts, FACT_SPAWNS_RUN, "0"))
            clean = NULL;
    scope->cause->subject = "bazel clean";
    scope->cause->title = "`bazel clean` threw the results away";
    if (clean)
        say_detail(scope, "%s emptied the output base.", recall_name(inquiry, clean));
    else
        say_detail(scope, "The output base was there, but emptied as `bazel clean` leaves it.");
    scope->cause->fix.text =
        "Bazel seldom needs a clean: leave it out, or keep results where it does not reach:";
}

static void describe_loss(const Scope *scope, const Facts *loss) {
    const char *base = loss->values[FACT_OUTPUT_BASE] ? loss->values[FACT_OUTPUT_BASE] : "";
    scope->cause->subject = base;
    scope->cause->title = "The output base was lost";
    say_detail(scope, "%s was gone when %s began.", *base ? base : "It",
               recall_name(scope->inquiry, loss));
    if (str_starts_one_of(str(base), "/tmp/ /var/tmp/ /private/var/tmp/ /dev/shm/"))
        say_detail(scope, "It is in a temporary directory, which the system may empty.");
    scope->cause->fix.text = "Find what deletes it, or move it with the startup option "
                             "--output_user_root. Or keep results outside it:";
}

static bool was_lost(const Inquiry *inquiry, const Run *baseline) {
    return find_loss(inquiry, baseline) != NULL;
}

static bool is_elsewhere(const Inquiry *inquiry, const Run *baseline) {
    return fact_differs(baseline, inquiry->after, FACT_OUTPUT_BASE) &&
           !baseline->facts.values[FACT_CONTAINER] && !inquiry->after->facts.values[FACT_CONTAINER];
}

// Of causes with equal cost the earlier ranks first, and the others do not matter beside this one.
static Cause *add_leading_cause(Inquiry *inquiry) {
    Cause *added = inquiry_add_cause(inquiry, CAUSE_OUTPUT_BASE);
    if (!added)
        return NULL;
    Cause *causes = inquiry->report->causes.items;
    Cause empty = *added;
    memmove(causes + 1, causes, (added - causes) * sizeof *causes);
    causes[0] = empty;
    vec_each (finding, &inquiry->findings)
        finding->cause++;
    return causes;
}

// Gives a new cause to the spawns whose baseline is `out_of_reach`, and returns one such baseline.
static const Run *blame(Scope *scope, bool (*out_of_reach)(const Inquiry *, const Run *)) {
    Inquiry *inquiry = scope->inquiry;
    const Run *baseline = NULL;
    const Run *found = NULL;
    bool applies = false;
    for (uint32_t i = 0; i < inquiry->report->actions.count; i++) {
        const Action *action = &inquiry->report->actions.items[i];
        if (action->baseline_run != baseline)
            applies = out_of_reach(inquiry, baseline = action->baseline_run);
        if (!applies || !action->reran)
            continue;
        if (!found) {
            if (!(scope->cause = add_leading_cause(inquiry)))
                return NULL;
            vec_push(&inquiry->findings, (Finding){.kind = CAUSE_OUTPUT_BASE, .spawn = i});
            found = baseline;
        }
        add_finding(inquiry, i, (uint32_t)inquiry->findings.count - 1);
    }
    if (found)
        inquiry_tally(inquiry);
    return found;
}

static void drop_warning(Report *report, const char *kind) {
    size_t kept = 0;
    vec_each (warning, &report->warnings)
        if (strcmp(warning->kind, kind) != 0)
            report->warnings.items[kept++] = *warning;
    report->warnings.count = kept;
}

void recall_lost_outputs(Inquiry *inquiry) {
    // A cache would have made up for the loss, so there the question is why it did not.
    if (inquiry->uses_cache)
        return;
    Scope scope = {.inquiry = inquiry};
    const Run *baseline = blame(&scope, is_elsewhere);
    if (baseline)
        output_base_describe(&scope, baseline);
    // That warning takes the Run before AFTER for the previous build.
    drop_warning(inquiry->report, "output_base");

    const Facts *loss = find_loss(inquiry, blame(&scope, was_lost));
    if (!loss)
        return;
    if (facts_value_is(loss, FACT_OUTPUT_BASE_STATE, "cleaned"))
        describe_clean(&scope, loss);
    else
        describe_loss(&scope, loss);
    say_disk_cache(&scope);
}

// Any loss of the whole output base has a cause of its own by now.
void recall_bypass(const Scope *scope) {
    Inquiry *inquiry = scope->inquiry;
    Cause *cause = scope->cause;
    const Facts *now = &inquiry->after->facts;
    const Facts *then = recall_baseline(scope);
    if (!recall_is_unchanged(scope) || inquiry->uses_cache || !then ||
        !facts_same_place(then, now) || !facts_value_is(now, FACT_OUTPUT_BASE_STATE, "kept") ||
        scope_is_tests(scope))
        return;
    const char *subject = cause->subject;
    inquiry_reset_cause(cause, CAUSE_SAME_KEY);
    cause->subject = subject;
    if (inquiry->report->actions.items[scope->spawns.items[0]].baseline->cache_hit) {
        cause->title = "Cache turned off: its results had not been downloaded";
        say_detail(scope, "%s took them from a cache, and left most of their outputs there.",
                   recall_name(inquiry, then));
        cause->fix.text = "Set the cache in .bazelrc, so that every command uses it.";
        return;
    }
    cause->title = "Outputs replaced or deleted between recorded builds";
    say_detail(scope,
               "Nothing differs from %s, and the output base was kept. A build that did not go "
               "through bzwhy, such as an IDE's, probably overwrote them.",
               recall_name(inquiry, then));
    cause->fix.text =
        "Record every build with `bzwhy init`, to see what that one does differently.";
}
