// Caches do not record who reads what. But when a link or test has other files, and every object
// file that changed beside it changed for one reason, that reason is by far the likeliest.
#include "bzwhy/base/hash.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

// The changed compiles of one configuration.
typedef struct {
    uint32_t first;
    uint64_t reason;
    bool mixed;
} Compiles;

typedef struct {
    Inquiry *inquiry;
    VEC(Compiles) compiles;
    Map by_configuration;
    bool followed;
} Survey;

// A Run may stand for several builds.
static uint64_t configuration_of(const Run *run, const Spawn *spawn) {
    return hash_pair(hash_str(spawn_configuration(run, spawn)), spawn->run_number);
}

// Findings about a merged hash are one for each spawn, and all mean the same.
static uint64_t reason_of(const Inquiry *inquiry, List findings) {
    uint64_t reason = 0;
    vec_each (index, &findings)
        reason += inquiry->findings.items[*index].kind == CAUSE_UNKNOWN ? 1 : hash_pair(0, *index);
    return reason;
}

static void note_compile(Survey *survey, uint32_t index) {
    const Inquiry *inquiry = survey->inquiry;
    const Action *action = &inquiry->actions[index];
    uint64_t reason = reason_of(inquiry, inquiry->blames[index].findings);
    if (!reason || action->same_outputs)
        return;
    uint32_t *slot =
        map_slot(&survey->by_configuration, configuration_of(inquiry->after, action->spawn));
    if (!*slot) {
        vec_push(&survey->compiles, (Compiles){.first = index, .reason = reason});
        *slot = (uint32_t)survey->compiles.count;
    }
    survey->compiles.items[*slot - 1].mixed |= survey->compiles.items[*slot - 1].reason != reason;
}

static void follow(Survey *survey, uint32_t index) {
    Inquiry *inquiry = survey->inquiry;
    Blame *blame = &inquiry->blames[index];
    if (blame->findings.count != 1)
        return;
    Finding *finding = &inquiry->findings.items[blame->findings.items[0]];
    uint32_t slot = map_get(&survey->by_configuration,
                            configuration_of(inquiry->after, &inquiry->after->spawns.items[index]));
    if (!slot || survey->compiles.items[slot - 1].mixed ||
        (finding->kind != CAUSE_INPUTS && finding->kind != CAUSE_UNKNOWN))
        return;
    survey->followed = true;
    finding->spawns--;
    blame->findings.count = 0;
    blame->follows = survey->compiles.items[slot - 1].first;
}

// An entry's hash covers its inputs. If it is the same, what it is thought to read did not change.
static void clear_unchanged(Inquiry *inquiry) {
    vec_each (action, &inquiry->explanation->actions) {
        Blame *blame = &inquiry->blames[action - inquiry->actions];
        if (action->baseline && action->baseline->inputs_digest == action->spawn->inputs_digest &&
            action->baseline->merged_digest == action->spawn->merged_digest) {
            blame->weights = 0;
            action->reran = blame->findings.count > 0;
        }
    }
}

static bool reads_objects(const ActionType *type) {
    return type->role == ROLE_TEST ||
           ((type->traits & ACTION_C_FAMILY) && type->role != ROLE_COMPILE);
}

void inferred_links_follow(Inquiry *inquiry) {
    const Run *run = inquiry->after;
    if (run->lacks & LACKS_EVENTS)
        clear_unchanged(inquiry);
    bool any_unseen = run->lacks & LACKS_INPUTS;
    vec_each (spawn, &run->spawns)
        any_unseen |= spawn->miss != 0;
    if (!any_unseen)
        return;
    Survey survey = {.inquiry = inquiry};
    vec_reserve(&survey.compiles, 1);
    for (uint32_t i = 0; i < run->spawns.count; i++)
        if (spawn_compiles_c(run, &run->spawns.items[i]))
            note_compile(&survey, i);
    for (uint32_t i = 0; i < run->spawns.count; i++)
        if (((run->lacks & LACKS_INPUTS) || run->spawns.items[i].miss) &&
            reads_objects(spawn_type(run, &run->spawns.items[i])))
            follow(&survey, i);
    if (survey.followed)
        spread_order(inquiry);
    vec_close(&survey.compiles);
    map_close(&survey.by_configuration);
}
