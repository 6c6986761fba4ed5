#include "bzwhy/cause/explain.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/rules/spawn.h"
#include "docker/steps.h"
#include "history/steps.h"
#include "steps.h"

static void list_actions(Inquiry *inquiry) {
    Report *report = inquiry->report;
    const Run *after = inquiry->after;
    vec_reserve(&report->actions, after->spawns.count);
    vec_each (spawn, &after->spawns) {
        const Comparison *comparison = &inquiry->diff->comparisons[report->actions.count];
        inquiry->uses_cache |= spawn->key || spawn->cache_hit;
        vec_push(&report->actions,
                 (Action){
                     .spawn = spawn,
                     .baseline = comparison->baseline,
                     .baseline_run = comparison->baseline_run,
                     .reran = !spawn->cache_hit,
                     .same_outputs = comparison->same_outputs,
                     .selected = report->target && spawn_matches(after, spawn, report->target),
                     .upstream = NO_ACTION,
                 });
    }
}

static void count_work(Inquiry *inquiry) {
    Report *report = inquiry->report;
    vec_each (action, &report->actions) {
        report->cache_hits += action->spawn->cache_hit;
        if (action->reran)
            cost_add(&report->reran, action->spawn);
    }
}

static void (*const steps[])(Inquiry *) = {
    list_actions,
    history_stale_step,
    findings_collect,
    downstream_step,
    count_work,
    findings_group,
    causes_fold,
    causes_describe,
    // Evidence beyond the spawns sharpens the causes here, the most specific last.
    version_step,
    output_base_step,
    options_step,
    inherited_step,
    twins_step,
    outputs_step,
    entries_step,
    events_alone_step,
    unseen_work_step,
    history_steps,
    docker_steps,
    causes_rank,
    actions_trace,
    report_summarise,
};

static void inquire(Inquiry *inquiry) {
    const Diff *diff = inquiry->diff;
    inquiry->links = memory_alloc(diff->changes.count, sizeof *inquiry->links);
    inquiry->blames = memory_alloc(diff->after->spawns.count, sizeof *inquiry->blames);
    inquiry->reach = memory_alloc(diff->after->spawns.count, sizeof *inquiry->reach);
    inquiry->delta_reach = memory_alloc(diff->deltas.count, sizeof *inquiry->delta_reach);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i](inquiry);
    vec_close(&inquiry->findings);
    vec_close(&inquiry->order);
    free(inquiry->links);
    free(inquiry->blames);
    free(inquiry->reach);
    free(inquiry->delta_reach);
}

bool explain(Run *runs, size_t count, const ExplainOptions *options, Report *report, Error *error) {
    if (count == 0)
        return error_set(error, "there is no build to explain");
    Secrets secrets;
    secrets_init(&secrets);
    if (!options->show_secrets)
        mask_runs(runs, count, &secrets);
    *report = (Report){
        .runs = runs,
        .run_count = count,
        .diff = diff_new(runs, count),
        .target = options->target,
        .timed = !(runs[count - 1].lacks & LACKS_TIMES),
    };
    inquire(&(Inquiry){
        .after = &runs[count - 1],
        .before = count > 1 ? &runs[count - 2] : NULL,
        .options = options,
        .secrets = options->show_secrets ? NULL : &secrets,
        .diff = report->diff,
        .report = report,
    });
    secrets_close(&secrets);
    return true;
}

void explain_close(Report *report) {
    vec_each (cause, &report->causes)
        cause_close(cause);
    vec_close(&report->causes);
    vec_close(&report->actions);
    vec_close(&report->warnings);
    diff_free(report->diff);
    arena_close(&report->arena);
}
