#include "bzwhy/team/price.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/align.h"
#include "bzwhy/viewer/report.h"

enum { MOST_LINES = 4 };

typedef struct {
    Abstract *abstract;
    Arena *arena;
    bool *charged; // for each spawn
} Bill;

// A commit can change commands through a BUILD file, and options through an rc file.
static Work classify(const Explanation *explanation, const Diagnosis *diagnosis) {
    if (cause_is_own_work(diagnosis->kind) || cause_is_first_run(diagnosis->kind))
        return WORK_ORDINARY;
    const Build *now = &explanation->after->build;
    const Build *then = diagnosis->before ? &diagnosis->before->build : now;
    bool same_commit = now->git_commit && strings_equal(now->git_commit, then->git_commit);
    if (same_commit || cause_is_lost_result(diagnosis->kind) || diagnosis->kind == CAUSE_STAMP ||
        diagnosis->kind == CAUSE_NONDETERMINISTIC || diagnosis_note(diagnosis, NOTE_FROM_SHELL))
        return WORK_WASTED;
    bool in_build_file = diagnosis->kind == CAUSE_FLAG || diagnosis->kind == CAUSE_PARAM_FILE ||
                         diagnosis->kind == CAUSE_GENERATED;
    if (in_build_file && now->options.known && then->options.known && !diagnosis->options.count &&
        !diagnosis_note(diagnosis, NOTE_ABSOLUTE_PATH))
        return WORK_ORDINARY;
    return WORK_DOUBTFUL;
}

static AbstractCause keep_cause(const Report *report, const Cause *cause, Arena *arena) {
    AbstractCause kept = {.kind = cause->diagnosis->kind,
                          .work = classify(report->found, cause->diagnosis),
                          .fingerprint = cause->diagnosis->fingerprint,
                          .subject = abstract_keep(cause->subject, ABSTRACT_TEXT_COLUMNS, arena),
                          .title = abstract_keep(cause->title, ABSTRACT_TEXT_COLUMNS, arena),
                          .fix = abstract_keep(cause->fix.text, ABSTRACT_PROSE_COLUMNS, arena)};
    // Some of the lines, or part of one, would not be the fix.
    bool whole = cause->fix.bazelrc.count <= MOST_LINES;
    vec_each (line, &cause->fix.bazelrc) {
        whole &= strlen(*line) <= ABSTRACT_TEXT_COLUMNS;
        arena_push(arena, &kept.bazelrc, arena_strdup(arena, *line));
    }
    kept.bazelrc.count = whole ? kept.bazelrc.count : 0;
    if (kept.work == WORK_ORDINARY)
        kept =
            (AbstractCause){kept.kind, kept.work, kept.fingerprint, "", kept.title, "", {0}, {0}};
    return kept;
}

// No other machine's result could have spared an action that one of these reaches.
static bool runs_everywhere(CauseKind kind) {
    return kind == CAUSE_NONDETERMINISTIC || kind == CAUSE_NOT_CACHEABLE || kind == CAUSE_STAMP;
}

// An action that an edit reached would have run anyway.
static AbstractCause *find_accountable(AbstractCause *causes, const Action *action) {
    AbstractCause *found = &causes[action->causes.items[0]];
    vec_each (index, &action->causes)
        if (causes[*index].work == WORK_ORDINARY)
            return &causes[*index];
    vec_each (index, &action->causes)
        if (runs_everywhere(causes[*index].kind))
            return &causes[*index];
    return found;
}

static void charge(Bill *bill, Runs *runs, Run *run, bool only_unavoidable) {
    Abstract *abstract = bill->abstract;
    Explanation explanation;
    Report report;
    Error ignored;
    vec_push(runs, *run);
    bool ok = align_explain(runs->items, runs->count, (ExplainOptions){0}, &explanation, &ignored);
    *run = vec_pop(runs);
    if (!ok)
        return;
    size_t first = abstract->causes.count;
    report_init(&report, &explanation, NULL);
    vec_each (cause, &report.causes)
        arena_push(bill->arena, &abstract->causes, keep_cause(&report, cause, bill->arena));
    for (size_t i = 0; i < explanation.actions.count; i++) {
        const Action *action = &explanation.actions.items[i];
        if (!action->reran || !action->causes.count || bill->charged[i])
            continue;
        AbstractCause *cause = find_accountable(abstract->causes.items + first, action);
        bill->charged[i] = !only_unavoidable || runs_everywhere(cause->kind);
        if (bill->charged[i])
            cost_add(&cause->cost, action->spawn);
    }
    report_close(&report);
    explanation_close(&explanation);
}

// A machine that differs in every command hides what would have run on any machine. An earlier
// build that was set up like this one shows that.
static void charge_unavoidable(Bill *bill, ClosestRequest request, Run *run) {
    Abstracts alike = {0};
    Closest closest;
    Runs runs = {0};
    Error ignored;
    vec_each (other, request.abstracts)
        if (other->setup == bill->abstract->setup)
            vec_push(&alike, *other);
    request.abstracts = &alike;
    if (closest_load(&request, &closest, &runs, &ignored))
        charge(bill, &runs, run, true);
    runs_close(&runs);
    vec_close(&closest.abstracts);
    vec_close(&alike);
}

static int compare_costs(const void *a, const void *b) {
    return cost_compare(((const AbstractCause *)a)->cost, ((const AbstractCause *)b)->cost);
}

void price_build(Abstract *abstract, Run *run, const Abstracts *others, BuildSource source,
                 Strings ancestors, Arena *arena) {
    ClosestRequest request = {others, source, abstract, run, ancestors, .among_peers = true};
    Bill bill = {abstract, arena, memory_alloc(run->spawns.count, sizeof *bill.charged)};
    Closest closest;
    Runs runs = {0};
    Error ignored;
    if (closest_load(&request, &closest, &runs, &ignored) && abstract->ran.spawns &&
        (*vec_last(&closest.abstracts))->setup != abstract->setup)
        charge_unavoidable(&bill, request, run);
    if (abstract->ran.spawns)
        charge(&bill, &runs, run, false);
    vec_each (baseline, &closest.abstracts)
        arena_push(arena, &abstract->baselines, (*baseline)->id);
    vec_sort(&abstract->causes, compare_costs);
    while (abstract->causes.count > ABSTRACT_CAUSE_LIMIT ||
           (abstract->causes.count && !vec_last(&abstract->causes)->cost.spawns))
        abstract->causes.count--;
    runs_close(&runs);
    vec_close(&closest.abstracts);
    free(bill.charged);
}
