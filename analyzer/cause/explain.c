#include "bzwhy/cause/explain.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/graph/schedule.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/rules/spawn.h"
#include "inquiry.h"

// It waits for memory at every step, so all cores share the work.
static void find_audience(void *context, size_t worker, size_t index) {
    (void)worker;
    Inquiry *inquiry = context;
    Action *action = &inquiry->actions[index];
    action->builds_tool = spawn_builds_tool(inquiry->after, action->spawn);
}

static void list_actions(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    const Run *after = inquiry->after;
    const char *target = explanation->target;
    SpawnFilter filter = spawn_filter_parse(target ? target : "", inquiry->arena);
    vec_reserve(&explanation->actions, after->spawns.count);
    vec_each (spawn, &after->spawns) {
        const Comparison *comparison = &inquiry->diff->comparisons[explanation->actions.count];
        explanation->uses_cache |= spawn->key || spawn->cache_hit;
        vec_push(&explanation->actions,
                 (Action){
                     .spawn = spawn,
                     .baseline = comparison->baseline,
                     .baseline_run = comparison->baseline_run,
                     .reran = !spawn->cache_hit,
                     .same_outputs = comparison->same_outputs,
                     .selected = target && spawn_matches(after, spawn, &filter),
                     .upstream = NO_ACTION,
                 });
    }
    bool any_selected = !target;
    vec_each (action, &explanation->actions)
        any_selected |= action->selected;
    vec_each (action, &explanation->actions)
        action->selected |= !any_selected && spawn_matches_by_aspect(after, action->spawn, &filter);
    inquiry->actions = explanation->actions.items;
    inquiry->action_count = (uint32_t)explanation->actions.count;
    parallel_for(inquiry->action_count, find_audience, inquiry);
}

static void count_work(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    vec_each (action, &explanation->actions) {
        explanation->cache_hits += action->spawn->cache_hit;
        if (action->reran)
            cost_add(&explanation->reran, action->spawn);
    }
}

static void add_detail(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    if (!inquiry->options->detailed)
        return;
    schedule_actions(explanation);
    explanation->edits = memory_alloc(inquiry->action_count, sizeof *explanation->edits);
    Indexes removed = {0}, added = {0};
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        if (!action->baseline)
            continue;
        diff_words(inquiry->diff, action->baseline->args, action->spawn->args, &removed, &added);
        explanation->edits[i] =
            (ArgumentEdits){list_copy(inquiry->arena, removed.items, removed.count),
                            list_copy(inquiry->arena, added.items, added.count)};
    }
    vec_close(&removed);
    vec_close(&added);
}

static void (*const steps[])(Inquiry *) = {
    list_actions,
    findings_collect, // for each spawn, which of its differences are to blame
    findings_adopt,   // and which of those come from a dependency's update
    count_work,
    findings_group,  // equal changes are one group
    groups_fold,     // and so are a switch and its side effects
    groups_diagnose, // each source of evidence proposes, and the best supported wins
    wall_account,    // which of them, or what else, each phase is due to
    diagnoses_rank,   actions_trace, delays_insert, outcome_decide, warnings_collect, add_detail,
};

static void inquire(Inquiry *inquiry) {
    const Diff *diff = inquiry->diff;
    inquiry->links = memory_alloc(diff->changes.count, sizeof *inquiry->links);
    inquiry->blames = memory_alloc(diff->after->spawns.count, sizeof *inquiry->blames);
    inquiry->reach = memory_alloc(diff->after->spawns.count, sizeof *inquiry->reach);
    inquiry->delta_reach = memory_alloc(diff->deltas.count, sizeof *inquiry->delta_reach);
    inquiry->changes_by_run = memory_alloc(diff->run_count, sizeof *inquiry->changes_by_run);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i](inquiry);
    for (Group *group = inquiry->groups; group < inquiry->groups + MOST_GROUPS; group++) {
        vec_close(&group->findings);
        vec_close(&group->spawns);
    }
    vec_close(&inquiry->findings);
    vec_close(&inquiry->order);
    free(inquiry->links);
    free(inquiry->blames);
    free(inquiry->reach);
    free(inquiry->delta_reach);
    free(inquiry->changes_by_run);
}

bool explain(Run *runs, size_t count, const ExplainOptions *options, Explanation *explanation,
             Error *error) {
    if (count == 0)
        return error_set(error, "there is no build to explain");
    Secrets own;
    secrets_init(&own);
    Secrets *secrets = options->secrets ? options->secrets : &own;
    Diff *diff = diff_start(runs, count);
    if (!options->show_secrets)
        mask_runs(runs, count, secrets);
    diff_finish(diff);
    *explanation = (Explanation){
        .runs = runs,
        .run_count = count,
        .after = &runs[count - 1],
        .before = count > 1 ? &runs[count - 2] : NULL,
        .timeline = options->timeline,
        .target = options->target,
        .diff = diff,
        .timed = !(runs[count - 1].lacks & LACKS_TIMES),
    };
    inquire(&(Inquiry){
        .after = explanation->after,
        .before = explanation->before,
        .options = options,
        .secrets = options->show_secrets ? NULL : secrets,
        .diff = explanation->diff,
        .explanation = explanation,
        .arena = &explanation->arena,
    });
    secrets_close(&own);
    return true;
}

void explanation_close(Explanation *explanation) {
    vec_close(&explanation->actions);
    free(explanation->edits);
    diff_free(explanation->diff);
    arena_close(&explanation->arena);
}
