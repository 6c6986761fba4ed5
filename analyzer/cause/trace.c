// Finds the way by which a cause reached an action, for each action and as an example.
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "describe.h"

enum { LONGEST_EXAMPLE = 5 };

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
    return finding != ABSENT && bit == UINT64_C(1) << inquiry->findings.items[finding].cause;
}

// A param file is part of the command, not an input that anyone knows.
static Step start_from(const Finding *finding) {
    return (Step){ABSENT, finding->kind == CAUSE_PARAM_FILE ? 0 : finding->what.name};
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
    const Report *report = inquiry->report;
    uint32_t end = ABSENT;
    bool indirect = false;
    vec_each (node, &inquiry->order) {
        const Action *action = *node < report->actions.count ? &report->actions.items[*node] : NULL;
        if (!action || !action->reran || !(inquiry->reach[*node].total & bit) ||
            (report->target && !action->selected) || inquiry->blames[*node].follows != ABSENT)
            continue;
        if (!(inquiry->reach[*node].direct & bit))
            end = *node, indirect = true;
        else if (!indirect && (end == ABSENT ||
                               action->spawn->millis > report->actions.items[end].spawn->millis))
            end = *node;
    }
    return end;
}

static void add_name(Inquiry *inquiry, Strings *chain, Str name) {
    const char *brief = say_brief(inquiry, name, 60);
    if (name.size && !(chain->count && strcmp(*vec_last(chain), brief) == 0))
        vec_push(chain, brief);
}

// "app → //x:app" says nothing that the label does not.
static void add_owner(Inquiry *inquiry, Strings *chain, Str owner) {
    Str name = owner;
    str_cut(&name, ':');
    if (chain->count && str_is(name, *vec_last(chain)))
        chain->count--;
    add_name(inquiry, chain, owner);
}

static void give_example(Inquiry *inquiry, Cause *cause) {
    const Run *run = inquiry->after;
    uint64_t bit = cause_bit(inquiry, cause);
    Indexes path = {0};
    Step step = {pick_end(inquiry, bit), 0};
    while (step.upstream != ABSENT && path.count < run->spawns.count) {
        vec_push(&path, step.upstream);
        step = step_back(inquiry, step.upstream, bit);
    }
    if (path.count == 0)
        return;
    const Spawn *first = &run->spawns.items[*vec_last(&path)];
    add_name(inquiry, &cause->example,
             path_short(run_str(run, step.through ? step.through : spawn_main_source(run, first))));
    for (size_t i = path.count - 1; i > 0; i--) {
        const Spawn *spawn = &run->spawns.items[path.items[i]];
        if (inquiry->report->target || i == 1 || path.count - i < LONGEST_EXAMPLE - 2)
            add_name(inquiry, &cause->example,
                     path_base(run_str(run, spawn_main_output(run, spawn))));
        else
            add_name(inquiry, &cause->example, str("…"));
    }
    add_owner(inquiry, &cause->example, spawn_owner(run, &run->spawns.items[path.items[0]]));
    // One name is no chain, and the title has it already.
    if (cause->example.count == 1)
        cause->example.count = 0;
    vec_close(&path);
}

void actions_trace(Inquiry *inquiry) {
    Report *report = inquiry->report;
    uint64_t reported = 0;
    vec_each (cause, &report->causes) {
        reported |= cause_bit(inquiry, cause);
        if (cause->example.count == 0 && (report->target || !cause_is_lost_result(cause->kind)))
            give_example(inquiry, cause);
    }
    for (uint32_t i = 0; i < report->actions.count; i++) {
        Action *action = &report->actions.items[i];
        uint64_t bits = inquiry->reach[i].total & reported;
        if (!bits)
            continue;
        List *causes = &action->causes;
        causes->items = arena_alloc(&report->arena, __builtin_popcountll(bits) * sizeof(uint32_t));
        while (bits)
            causes->items[causes->count++] = bits_take(&bits);
        Step step = step_back(inquiry, i, UINT64_C(1) << causes->items[0]);
        action->upstream = step.upstream;
        action->through = step.through;
    }
}
