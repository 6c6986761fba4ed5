// What can be said only once all causes are known: how far each reached, how they overlap, and
// the verdict.
#include "bzwhy/base/units.h"
#include "bzwhy/rules/spawn.h"
#include "describe.h"

typedef struct {
    Id mnemonic;
    Cost cost;
} Tally;

static int compare_tallies(const void *left, const void *right) {
    const Tally *a = left, *b = right;
    return a->cost.spawns != b->cost.spawns ? COMPARE(b->cost.spawns, a->cost.spawns)
                                            : COMPARE(a->mnemonic, b->mnemonic);
}

// " (13 CppCompile, 7 CppLink)", or nothing where no mnemonics are known.
static const char *say_mnemonics(const Scope *scope) {
    enum { SHOWN = 4 };
    VEC(Tally) tallies = {0};
    Indexes tally_by_mnemonic = {0};
    for (size_t i = 0; i < scope->spawns.count; i++) {
        const Spawn *spawn = scope_spawn(scope, i);
        uint32_t *index = indexes_at(&tally_by_mnemonic, spawn->mnemonic);
        if (!*index) {
            vec_push(&tallies, (Tally){.mnemonic = spawn->mnemonic});
            *index = (uint32_t)tallies.count;
        }
        if (tallies.items)
            cost_add(&tallies.items[*index - 1].cost, spawn);
    }
    vec_sort(&tallies, compare_tallies);
    Text text = {0};
    for (size_t i = 0; i < tallies.count && i <= SHOWN && tallies.items[0].mnemonic; i++) {
        Id mnemonic = tallies.items[i].mnemonic;
        text_add(&text, str(i ? ", " : " ("));
        if (tallies.count > 1 && i < SHOWN)
            text_printf(&text, "%s ", units_count(tallies.items[i].cost.spawns).text);
        text_add(&text, i == SHOWN ? str("…")
                        : mnemonic ? run_str(scope->inquiry->after, mnemonic)
                                   : str("other"));
    }
    if (text.size)
        text_add_char(&text, ')');
    vec_close(&tallies);
    vec_close(&tally_by_mnemonic);
    return text_finish(&text, &scope->inquiry->report->arena);
}

static void say_reach(const Scope *scope) {
    Cause *cause = scope->cause;
    Figure direct = units_of(cause->direct.spawns, "action");
    uint32_t followed = cause->total.spawns - cause->direct.spawns;
    if (cause->direct.spawns == 0)
        say_detail(scope, "The actions it changed were cache hits, but %s downstream ran.",
                   units_of(followed, "action").text);
    else if (followed)
        say_detail(scope, "It affected %s directly%s; %s more followed.", direct.text,
                   say_mnemonics(scope), units_count(followed).text);
    else
        say_detail(scope, "It affected %s%s.", direct.text, say_mnemonics(scope));
    say_last_first(scope);
}

// What part of the cause's whole cost `part` is.
static double fraction(const Cause *cause, Cost part) {
    return cause->total.millis ? (double)part.millis / (double)cause->total.millis
                               : (double)part.spawns / cause->total.spawns;
}

static Figure say_cost(const Report *report, Cost cost) {
    return report->timed ? units_duration(cost.millis) : units_of(cost.spawns, "action");
}

// The other cause that shares the most actions with this one.
static size_t find_overlap(const Inquiry *inquiry, const Cause *cause) {
    uint32_t shared[MOST_CAUSES] = {0};
    uint64_t bit = cause_bit(inquiry, cause);
    for (size_t i = 0; i < inquiry->report->actions.count; i++)
        if (inquiry->report->actions.items[i].reran && (inquiry->reach[i].total & bit))
            for (uint64_t others = inquiry->reach[i].total & ~bit; others;)
                shared[bits_take(&others)]++;
    size_t most = 0;
    for (size_t i = 1; i < MOST_CAUSES; i++)
        most = shared[i] > shared[most] ? i : most;
    return most;
}

static void say_efficiency(const Scope *scope) {
    const Report *report = scope->inquiry->report;
    const Cause *cause = scope->cause;
    size_t other = find_overlap(scope->inquiry, cause);
    if (fraction(cause, cause->sole) < 0.5 && other < report->causes.count) {
        if (cause->sole.spawns)
            say_detail(scope, "It overlaps with cause %zu: removing it alone would save only %s.",
                       other + 1, say_cost(report, cause->sole).text);
        else
            say_detail(scope, "It overlaps with cause %zu: removing it alone would save nothing.",
                       other + 1);
    }
    // For these kinds, equal outputs go without saying.
    bool unchanged = cause_is_lost_result(cause->kind);
    if (!unchanged && cause->wasted.spawns == cause->total.spawns)
        say_detail(scope, "The work was wasted: every output came out identical.");
    else if (!unchanged && fraction(cause, cause->wasted) > 0.6)
        say_detail(scope, "Most of the work was wasted: %s wrote identical outputs.",
                   units_of(cause->wasted.spawns, "action").text);
    if (fraction(cause, cause->tools) > 0.6)
        say_detail(scope, "Most of it (%s) went into rebuilding tools that the build itself runs.",
                   say_cost(report, cause->tools).text);
}

static void warn_about_evidence(Inquiry *inquiry) {
    const Report *report = inquiry->report;
    for (const Run *run = report->runs; run <= inquiry->after; run++)
        if (run->partial)
            inquiry_warn(inquiry, "partial", "This report is partial: %s is incomplete (%s).",
                         run->name, run->partial);
}

static void warn_about_failures(Inquiry *inquiry) {
    Strings failed = {0};
    bool stops = false; // Bazel carries on after a test fails
    vec_each (spawn, &inquiry->after->spawns) {
        if (!spawn_failed(spawn))
            continue;
        vec_push(&failed, say(inquiry, "%.*s", STR_ARG(spawn_owner(inquiry->after, spawn))));
        stops |= !spawn_is_test(inquiry->after, spawn);
    }
    size_t count = failed.count;
    const char *names = say_list(inquiry, &failed, 2);
    if (count)
        inquiry_warn(inquiry, "failed", "%s failed (%s)%s.",
                     units_of(count, stops ? "action" : "test run").text, names,
                     stops ? ", so the build may have stopped early" : "");
}

// 0 if no spawn ran at a known time. A cache hit has the time of the original run.
static int64_t first_start(const Run *run) {
    vec_each (spawn, &run->spawns)
        if (spawn->start_millis && !spawn->cache_hit)
            return spawn->start_millis;
    return 0;
}

static void warn_about_order(Inquiry *inquiry) {
    const Run *before = inquiry->before, *after = inquiry->after;
    int64_t start = first_start(after);
    if (!before || inquiry->options->timeline_count || !start || !inquiry->report->reran.spawns)
        return;
    if (start < first_start(before))
        inquiry_warn(inquiry, "order",
                     "%s is older than %s, so the changes above may be the wrong "
                     "way round. Give the older log first.",
                     after->name, before->name);
    else if (start == first_start(before) && before->spawns.count == after->spawns.count)
        inquiry_warn(inquiry, "order", "%s and %s are the same build.", before->name, after->name);
}

static const char *say_target_verdict(Inquiry *inquiry) {
    const Report *report = inquiry->report;
    size_t selected = 0, reran = 0;
    vec_each (action, &report->actions) {
        selected += action->selected;
        reran += action->selected && action->reran;
    }
    if (selected == 0)
        return say(inquiry,
                   "No action in %s matches %s: it was up to date, or not part of this "
                   "build.",
                   inquiry->after->name, report->target);
    if (reran == 0)
        return say(inquiry, "Nothing ran again for %s: %s came from the cache.", report->target,
                   units_of(selected, "action").text);
    return say(inquiry, "%s: %s of its %s ran again. %s, with costs for the whole build.",
               report->target, units_count(reran).text, units_of(selected, "action").text,
               units_of(report->causes.count, "cause").text);
}

static bool any_ran_before(const Report *report) {
    vec_each (cause, &report->causes)
        if (cause->kind != CAUSE_NEW_TARGET && cause->kind != CAUSE_NO_BASELINE)
            return true;
    return false;
}

static const char *say_verdict(Inquiry *inquiry) {
    const Report *report = inquiry->report;
    Figure all = units_of(report->actions.count, "action");
    if (report->target)
        return say_target_verdict(inquiry);
    if (report->actions.count == 0)
        return inquiry->after->partial ? "No action could be read."
                                       : "Nothing ran: everything was up to date.";
    if (report->reran.spawns == 0)
        return say(inquiry, "Nothing ran again: %s %s.", all.text,
                   report->cache_hits ? "came from the cache" : "did not change");
    const char *time = report->timed ? say(inquiry, ", %s of action time",
                                           units_duration(report->reran.millis).text)
                                     : "";
    const char *part = report->reran.spawns < report->actions.count
                           ? say(inquiry, "%s of ", units_count(report->reran.spawns).text)
                           : "";
    return say(inquiry, "%s%s ran%s%s. %s.", part, all.text, any_ran_before(report) ? " again" : "",
               time, units_of(report->causes.count, "cause").text);
}

void report_summarise(Inquiry *inquiry) {
    Report *report = inquiry->report;
    vec_each (cause, &report->causes) {
        Scope scope;
        scope_init(&scope, inquiry, cause);
        if (scope.spawns.count) {
            say_reach(&scope);
            say_efficiency(&scope);
        }
        scope_close(&scope);
    }
    warn_about_evidence(inquiry);
    warn_about_failures(inquiry);
    warn_about_order(inquiry);
    if (!report->verdict)
        report->verdict = say_verdict(inquiry);
}
