#include "bzwhy/history/summary.h"

#include "bzwhy/rules/spawn.h"

enum { MOST_CAUSES = 8 };

// An action that an edit reached would have run anyway, so no other cause lost that time.
static uint32_t accountable_cause(const Explanation *explanation, const Action *action) {
    vec_each (cause, &action->causes)
        if (explanation->diagnoses.items[*cause].kind == CAUSE_SOURCE)
            return *cause;
    return action->causes.items[0];
}

static int compare_costs(const void *a, const void *b) {
    return cost_compare(((const HistoryCause *)a)->cost, ((const HistoryCause *)b)->cost);
}

static const char *keep_text(History *history, const char *text) {
    Text sealed = {0};
    secrets_add_sealed(&history->numbering, str(text), &sealed);
    return text_finish(&sealed, &history->arena);
}

static HistoryCause keep_cause(History *history, const Cause *cause) {
    return (HistoryCause){.kind = cause->diagnosis->kind,
                          .fingerprint = cause->diagnosis->fingerprint,
                          .subject = keep_text(history, cause->subject),
                          .title = keep_text(history, cause->title),
                          .only_tests = true};
}

// For later builds that feel this one's change. Being new or lost makes no result differ.
static HistoryCause find_only_change(const HistoryEntry *entry, const Explanation *explanation) {
    HistoryCause change = {0};
    vec_each (cause, &entry->causes) {
        if (cause_is_first_run(cause->kind) || cause_is_lost_result(cause->kind) ||
            !explanation->diagnoses.items[cause - entry->causes.items].cost.total.spawns)
            continue;
        if (change.title)
            return (HistoryCause){0};
        change = *cause;
    }
    return change;
}

static void price_causes(HistoryEntry *entry, const Explanation *explanation) {
    vec_each (action, &explanation->actions) {
        if (!action->reran || !action->causes.count)
            continue;
        HistoryCause *cause = &entry->causes.items[accountable_cause(explanation, action)];
        cost_add(&cause->cost, action->spawn);
        cause->only_tests &= spawn_is_test(explanation->after, action->spawn);
    }
    vec_each (cause, &entry->causes)
        if (!explanation->timed && cause->cost.spawns)
            cause->cost.millis = entry->ran.millis * cause->cost.spawns / entry->ran.spawns;
}

static void keep_costliest(HistoryEntry *entry) {
    vec_sort(&entry->causes, compare_costs);
    while (entry->causes.count > MOST_CAUSES ||
           (entry->causes.count && !cost_compare(vec_last(&entry->causes)->cost, (Cost){0})))
        entry->causes.count--;
}

static bool finds_unreproducible(const Explanation *explanation) {
    bool found = false;
    vec_each (diagnosis, &explanation->diagnoses)
        found |= diagnosis->kind == CAUSE_NONDETERMINISTIC;
    vec_each (warning, &explanation->warnings)
        found |= warning->kind == WARNING_UNREPRODUCIBLE;
    return found;
}

void summary_add(History *history, HistoryEntry *entry, Runs *runs, const ExplainOptions *options) {
    Explanation explanation;
    Error ignored;
    if (!explain(runs->items, runs->count, options, &explanation, &ignored))
        return;
    Report report;
    report_init(&report, &explanation, &history->headlines);
    vec_each (cause, &report.causes) {
        vec_push(&entry->causes, keep_cause(history, cause));
        if (!cause->diagnosis->cost.total.spawns)
            vec_last(&entry->causes)->cost.millis = report_millis(&report, cause);
    }
    report_close(&report);
    entry->only_change = find_only_change(entry, &explanation);
    entry->build.found_unreproducible = number_of(finds_unreproducible(&explanation));
    price_causes(entry, &explanation);
    keep_costliest(entry);

    entry->knows_baselines = true;
    entry->baselines.count = 0;
    vec_each (action, &explanation.actions)
        if (action->baseline)
            vec_push(&entry->baselines, action->baseline->run_number);
    indexes_sort_unique(&entry->baselines);
    explanation_close(&explanation);
}
