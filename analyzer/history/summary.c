#include "bzwhy/history/summary.h"

#include <inttypes.h>

#include "bzwhy/rules/spawn.h"

enum { MOST_CAUSES = 8 };

// An action that an edit reached would have run anyway, so no other cause lost that time.
static uint32_t accountable_cause(const Report *report, const Action *action) {
    vec_each (cause, &action->causes)
        if (report->causes.items[*cause].kind == CAUSE_SOURCE)
            return *cause;
    return action->causes.items[0];
}

static int compare_costs(const void *a, const void *b) {
    return cost_compare(((const HistoryCause *)a)->cost, ((const HistoryCause *)b)->cost);
}

// For later builds that feel this one's change. Being new or lost makes no result differ.
static void note_only_change(Facts *facts, const Report *report) {
    const Cause *change = NULL;
    vec_each (cause, &report->causes) {
        if (str_is_one_of(str(cause_kind_name(cause->kind)),
                          "new_target no_baseline same_key not_cacheable evicted output_base"))
            continue;
        if (change)
            return;
        change = cause;
    }
    if (!change)
        return;
    facts_set(facts, FACT_CAUSE_KIND, cause_kind_name(change->kind));
    facts_set(facts, FACT_CAUSE_SUBJECT, change->subject);
    facts_set(facts, FACT_CAUSE_TITLE, change->title);
}

static void note_baselines(Facts *facts, const Report *report) {
    Indexes numbers = {0};
    Text list = {0};
    vec_each (action, &report->actions)
        if (action->baseline)
            vec_push(&numbers, action->baseline->run_number);
    indexes_sort_unique(&numbers);
    vec_each (number, &numbers)
        text_printf(&list, "%s%" PRIu32, list.size ? " " : "", *number);
    facts->values[FACT_BASELINE_RUNS] = text_finish(&list, &facts->arena);
    vec_close(&numbers);
}

void summary_settle(History *history, HistoryEntry *entry, Runs *runs) {
    ExplainOptions options = {0};
    Report report;
    Error ignored;
    history_inform(history, &options);
    if (!explain(runs->items, runs->count, &options, &report, &ignored))
        return;
    vec_each (cause, &report.causes)
        vec_push(&entry->causes,
                 (HistoryCause){.kind = cause_kind_name(cause->kind),
                                .title = arena_strdup(&history->arena, cause->title),
                                .only_tests = true});
    vec_each (action, &report.actions) {
        if (!action->reran || !action->causes.count)
            continue;
        HistoryCause *cause = &entry->causes.items[accountable_cause(&report, action)];
        cost_add(&cause->cost, action->spawn);
        cause->only_tests &= spawn_is_test(report_after(&report), action->spawn);
    }
    vec_each (cause, &entry->causes)
        if (!report.timed)
            cause->cost.millis = entry->ran.millis * cause->cost.spawns / entry->ran.spawns;
    vec_sort(&entry->causes, compare_costs);
    while (entry->causes.count > MOST_CAUSES ||
           (entry->causes.count && !vec_last(&entry->causes)->cost.spawns))
        entry->causes.count--;
    note_baselines(&entry->facts, &report);
    note_only_change(&entry->facts, &report);
    explain_close(&report);
}
