// Writes what web/overview.js reads.
#include "bundle.h"
#include "bzwhy/rules/spawn.h"
#include "page.h"

enum { RAN = 1, HIT = 2, SAME_OUTPUTS = 4, SELECTED = 8, FAILED = 16, BUILDS_TOOL = 32 };

static void add_summary(Bundle *bundle, const Report *report) {
    // Without a target the JSON report lists no actions, which follow here in less space.
    Explanation found = *report->found;
    Report summary = *report;
    found.target = NULL;
    summary.found = &found;
    Text json = {0};
    view_json(&summary, &(ViewOptions){0}, &json);
    bundle_string(bundle, text_str(&json));
    text_close(&json);
    bundle_string(bundle, str(report->found->target ? report->found->target : ""));
    vec_each (cause, &report->causes)
        bundle_number(bundle, cause->changes_told);
}

static void add_action(Bundle *bundle, const Report *report, const Schedule *schedule,
                       uint32_t index) {
    const Run *run = report->found->after;
    const Action *action = &report->found->actions.items[index];
    const Spawn *spawn = action->spawn;
    bundle_number(bundle, action->reran * RAN | spawn->cache_hit * HIT |
                              action->same_outputs * SAME_OUTPUTS | action->selected * SELECTED |
                              spawn_failed(spawn) * FAILED | action->builds_tool * BUILDS_TOOL);
    bundle_id(bundle, spawn->mnemonic);
    bundle_string(bundle, spawn_owner(run, spawn));
    bundle_string(bundle, spawn_subject(run, spawn));
    bundle_number(bundle, report->found->timed && spawn->millis > 0 ? spawn->millis : 0);
    uint32_t lane = schedule->lane_by_action.items[index];
    bundle_number(bundle, lane);
    bundle_number(bundle, lane ? spawn->start_millis - schedule->start_millis : 0);
    bundle_list(bundle, action->causes.items, action->causes.count);
    bundle_number(bundle, action->upstream == NO_ACTION ? 0 : action->upstream + 1);
}

void page_add_overview(const Report *report, Text *out) {
    Bundle bundle;
    const Schedule *schedule = &report->found->schedule;
    bundle_init(&bundle, report->found->after->pool);

    add_summary(&bundle, report);
    bundle_number(&bundle, report->found->actions.count);
    for (uint32_t i = 0; i < report->found->actions.count; i++)
        add_action(&bundle, report, schedule, i);
    bundle_number(&bundle, schedule->lanes);
    bundle_number(&bundle, schedule->millis);
    bundle_list(&bundle, schedule->chain.items, schedule->chain.count);
    bundle_number(&bundle, schedule->chain_millis);

    bundle_finish(&bundle, "overview", out);
}
