// Keeps a prediction's causes, each once however many layers have it.
#include "outlook.h"

PredictedCause cause_of(Prediction *prediction, Prospect prospect, CauseKind kind,
                        BuildChange change) {
    BuildChanges changes = {arena_copy(&prediction->arena, &change, sizeof change), 1, 0};
    return (PredictedCause){.prospect = prospect, .kind = kind, .changes = changes};
}

static bool same_cause(const PredictedCause *a, const PredictedCause *b) {
    bool same = a->prospect == b->prospect && a->changes.count == b->changes.count;
    for (size_t i = 0; same && a->changes.items != b->changes.items && i < a->changes.count; i++) {
        const BuildChange *first = &a->changes.items[i], *second = &b->changes.items[i];
        same = strings_equal(first->name, second->name) &&
               strings_equal(first->before, second->before) &&
               strings_equal(first->after, second->after);
    }
    return same;
}

static PredictedCause *find_or_add(Prediction *prediction, PredictedCauses *list,
                                   const PredictedCause *cause) {
    vec_each (known, list)
        if (same_cause(known, cause))
            return known;
    arena_push(&prediction->arena, list, *cause);
    return vec_last(list);
}

void prediction_add_uncounted(Prediction *prediction, PredictedCause cause) {
    find_or_add(prediction, &prediction->uncounted, &cause);
}

int64_t node_millis(const Record *record, const Node *node) {
    bool untimed = (node->run->lacks & LACKS_TIMES) || node->spawn->cache_hit;
    return untimed ? record->usual_millis : node->spawn->millis;
}

// What an option does to a command, or which actions another mode has, is for the rules to say.
static bool is_certain(const PredictedCause *cause) {
    if (cause->prospect != PREDICTED_OPTION)
        return cause->prospect != PREDICTED_COVERAGE_ON &&
               cause->prospect != PREDICTED_COVERAGE_OFF;
    const Flag *flag = option_flag(change_option(cause->changes.items));
    return flag->effect == EFFECT_ARGUMENT || (flag->traits & FLAG_FOR_TESTS) ||
           flag->effect == EFFECT_MODE;
}

void outlook_mark(Outlook *outlook, const Node *node, const PredictedCause *cause, bool alters) {
    const Record *record = outlook->record;
    if (!node_is_needed(record, node) ||
        (outlook->moved && cause->kind != CAUSE_CONFIGURATION && node->audience != AUDIENCE_TOOL))
        return;
    Cost *cost = &find_or_add(outlook->prediction, &outlook->prediction->causes, cause)->cost;
    cost_include(cost, (Cost){1, node_millis(record, node)});
    outlook->reruns[node - record->graph.nodes.items] = true;
    outlook->certain[node - record->graph.nodes.items] |= is_certain(cause);
    outlook->alters[node - record->graph.nodes.items] |= alters;
}
