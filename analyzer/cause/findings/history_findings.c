// An action's last result was out of reach: the output base was cleaned, vanished, or is another.
// Whatever else changed about the action, as PATH does under sudo, it would have run. Or its
// output differs because the compiler was replaced.
#include "../past.h"
#include "findings.h"

static bool is_elsewhere(const Build *then, const Build *now) {
    return strings_differ(then->output_base, now->output_base) && !then->container.id &&
           !now->container.id;
}

// It takes the place of "nothing differs".
static void add_loss(Inquiry *inquiry, uint32_t spawn, uint32_t loss) {
    List *own = &inquiry->blames[spawn].findings;
    List longer = {arena_alloc(inquiry->arena, (own->count + 1) * sizeof *own->items), 0};
    vec_each (index, own) {
        Finding *other = &inquiry->findings.items[*index];
        other->superseded = other->kind == CAUSE_SAME_KEY && other->what.kind == DIFFERENCE_NONE;
        if (!other->superseded)
            longer.items[longer.count++] = *index;
    }
    longer.items[longer.count++] = loss;
    *own = longer;
    inquiry->findings.items[loss].spawns++;
}

static void find_losses(Collector *collector) {
    Inquiry *inquiry = collector->inquiry;
    const Run *baseline = NULL;
    bool elsewhere = false, lost = false;
    uint32_t first[2] = {ABSENT, ABSENT};
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        if (!action->baseline_run || !action->reran)
            continue;
        if (action->baseline_run != baseline) {
            baseline = action->baseline_run;
            elsewhere = is_elsewhere(&baseline->build, &inquiry->after->build);
            lost = past_loss(inquiry, &baseline->build) != NULL;
        }
        if (!elsewhere && !lost)
            continue;
        first[lost] = first[lost] == ABSENT ? i : first[lost];
        Difference none = {.before = ABSENT, .after = ABSENT};
        add_loss(inquiry, i, findings_intern(collector, CAUSE_OUTPUT_BASE, none, first[lost]));
    }
}

bool history_has_lost(const Inquiry *inquiry, const Action *action) {
    return past_is_known(inquiry) && !inquiry->explanation->uses_cache &&
           past_loss(inquiry, &action->baseline_run->build);
}

void history_findings_collect(Collector *collector) {
    Inquiry *inquiry = collector->inquiry;
    if (!past_is_known(inquiry))
        return;
    vec_each (finding, &inquiry->findings)
        if (finding_shows_replacement(inquiry, finding))
            finding->kind = CAUSE_TOOLCHAIN;
    // A cache would have made up for a loss, so there the question is why it did not.
    if (!inquiry->explanation->uses_cache)
        find_losses(collector);
}
