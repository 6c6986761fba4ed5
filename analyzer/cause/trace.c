// Finds the way by which a cause reached an action, for each action and as an example.
#include "inquiry.h"

// One step upstream: the spawn that passed the cause on, or ABSENT, and the input it came through.
typedef struct {
    uint32_t upstream;
    Id through;
} Step;

static bool delta_carries(const Inquiry *inquiry, uint32_t delta, unsigned weights, uint64_t bit) {
    const DeltaReach *reach = &inquiry->delta_reach[delta];
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++)
        if ((weights & 1U << weight) && (reach->direct[weight] & bit))
            return true;
    return !weights && (reach->upstream & bit);
}

static bool is_of(const Inquiry *inquiry, uint32_t finding, uint64_t bit) {
    return finding != ABSENT && bit == UINT64_C(1) << inquiry->findings.items[finding].group;
}

// A param file is part of the command, not an input that anyone knows.
static Step start_from(const Finding *finding) {
    return (Step){ABSENT, finding->kind == CAUSE_PARAM_FILE || finding->kind == CAUSE_FLAG
                              ? 0
                              : finding->what.name};
}

// With `weights` it looks for a finding of the cause, and without for a spawn that has it.
static Step descend(const Inquiry *inquiry, uint32_t index, unsigned weights, uint64_t bit) {
    while (index) {
        const Delta *delta = &inquiry->diff->deltas.items[index];
        vec_each (change, &delta->changes) {
            Link link = inquiry->links[*change];
            if ((weights & 1U << link.weight) && is_of(inquiry, link.finding, bit))
                return start_from(&inquiry->findings.items[link.finding]);
            if (!weights && link.producer != ABSENT && (inquiry->reach[link.producer].total & bit))
                return (Step){link.producer, inquiry->diff->changes.items[*change].origin};
        }
        index = 0;
        for (uint32_t i = 0; !index && i < delta->deltas.count; i++)
            if (delta_carries(inquiry, delta->deltas.items[i], weights, bit))
                index = delta->deltas.items[i];
    }
    return (Step){ABSENT, 0};
}

static Step step_back(const Inquiry *inquiry, uint32_t spawn, uint64_t bit) {
    const Blame *blame = &inquiry->blames[spawn];
    uint32_t delta = inquiry->diff->comparisons[spawn].delta;
    if (blame->follows != ABSENT)
        return (Step){blame->follows, 0};
    vec_each (finding, &blame->findings)
        if (is_of(inquiry, *finding, bit))
            return (Step){ABSENT, 0};
    return descend(inquiry, delta, inquiry->reach[spawn].direct & bit ? blame->weights : 0, bit);
}

// The last action that the cause reached, or if it reached none indirectly, the slowest.
static uint32_t pick_end(const Inquiry *inquiry, uint64_t bit) {
    const char *target = inquiry->explanation->target;
    uint32_t end = ABSENT;
    bool indirect = false;
    vec_each (node, &inquiry->order) {
        const Action *action = *node < inquiry->action_count ? &inquiry->actions[*node] : NULL;
        if (!action || !action->reran || !(inquiry->reach[*node].total & bit) ||
            (target && !action->selected) || inquiry->blames[*node].follows != ABSENT)
            continue;
        if (!(inquiry->reach[*node].direct & bit))
            end = *node, indirect = true;
        else if (!indirect &&
                 (end == ABSENT || action->spawn->millis > inquiry->actions[end].spawn->millis))
            end = *node;
    }
    return end;
}

static void give_example(Inquiry *inquiry, Diagnosis *diagnosis, uint64_t bit) {
    Indexes backwards = {0};
    Step step = {pick_end(inquiry, bit), 0};
    while (step.upstream != ABSENT && backwards.count < inquiry->action_count) {
        vec_push(&backwards, step.upstream);
        step = step_back(inquiry, step.upstream, bit);
    }
    // Without a log, the file that seemed to reach a repository's actions was only a suspect.
    bool guessed = diagnosis->kind == CAUSE_REPOSITORY && (inquiry->after->lacks & LACKS_COMMANDS);
    diagnosis->example_input = guessed ? 0 : step.through;
    while (backwards.count)
        arena_push(inquiry->arena, &diagnosis->example, vec_pop(&backwards));
    vec_close(&backwards);
}

void actions_trace(Inquiry *inquiry) {
    Explanation *explanation = inquiry->explanation;
    uint64_t reported = 0;
    vec_each (diagnosis, &explanation->diagnoses) {
        uint64_t bit = UINT64_C(1) << (diagnosis - explanation->diagnoses.items);
        reported |= bit;
        // A dep reaches its dependents directly, and no file of theirs has a part in it.
        if (explanation->target ||
            !(cause_is_lost_result(diagnosis->kind) || diagnosis->kind == CAUSE_DEPENDENCY))
            give_example(inquiry, diagnosis, bit);
    }
    for (uint32_t i = 0; i < inquiry->action_count; i++) {
        Action *action = &inquiry->actions[i];
        uint64_t bits = inquiry->reach[i].total & reported;
        if (!bits)
            continue;
        List *causes = &action->causes;
        causes->items = arena_alloc(inquiry->arena, __builtin_popcountll(bits) * sizeof(uint32_t));
        while (bits)
            causes->items[causes->count++] = bits_take(&bits);
        Step step = step_back(inquiry, i, UINT64_C(1) << causes->items[0]);
        action->upstream = step.upstream;
        action->through = step.through;
    }
}
