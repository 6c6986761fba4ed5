// Caches do not record who reads what. But when a link or test has other files, and every object
// file that changed beside it changed for one reason, that reason is by far the likeliest.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

typedef struct {
    uint32_t compile; // the first
    uint64_t reason;
    bool mixed;
} Origin;

typedef struct {
    Inquiry *inquiry;
    VEC(Origin) origins;
    Map by_configuration;
    bool followed;
} Survey;

static uint64_t configuration_of(const Run *run, const Spawn *spawn) {
    Str configuration = spawn_configuration(run, spawn);
    return hash_bytes(configuration.data, configuration.size);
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
    const Action *action = &inquiry->report->actions.items[index];
    uint64_t reason = reason_of(inquiry, inquiry->blames[index].findings);
    if (!reason || action->same_outputs)
        return;
    uint32_t *slot =
        map_slot(&survey->by_configuration, configuration_of(inquiry->after, action->spawn));
    if (!*slot) {
        vec_push(&survey->origins, (Origin){.compile = index, .reason = reason});
        *slot = (uint32_t)survey->origins.count;
    }
    survey->origins.items[*slot - 1].mixed |= survey->origins.items[*slot - 1].reason != reason;
}

static void follow(Survey *survey, uint32_t index) {
    Inquiry *inquiry = survey->inquiry;
    Blame *blame = &inquiry->blames[index];
    if (blame->findings.count != 1)
        return;
    Finding *finding = &inquiry->findings.items[blame->findings.items[0]];
    uint32_t slot = map_get(&survey->by_configuration,
                            configuration_of(inquiry->after, &inquiry->after->spawns.items[index]));
    if (!slot || survey->origins.items[slot - 1].mixed ||
        (finding->kind != CAUSE_INPUTS && finding->kind != CAUSE_UNKNOWN))
        return;
    survey->followed = true;
    finding->spawns--;
    blame->findings.count = 0;
    blame->follows = survey->origins.items[slot - 1].compile;
}

// An entry's hash covers its inputs. If it is the same, what it is thought to read did not change.
static void clear_unchanged(Inquiry *inquiry) {
    vec_each (action, &inquiry->report->actions) {
        Blame *blame = &inquiry->blames[action - inquiry->report->actions.items];
        if (action->baseline && action->baseline->inputs_digest == action->spawn->inputs_digest &&
            action->baseline->merged_digest == action->spawn->merged_digest) {
            blame->weights = 0;
            action->reran = blame->findings.count > 0;
        }
    }
}

void downstream_step(Inquiry *inquiry) {
    const Run *run = inquiry->after;
    if (run->lacks & LACKS_EVENTS)
        clear_unchanged(inquiry);
    Survey survey = {.inquiry = inquiry};
    vec_reserve(&survey.origins, 1);
    for (uint32_t i = 0; i < run->spawns.count; i++)
        if (str_is(run_str(run, run->spawns.items[i].mnemonic), "CppCompile"))
            note_compile(&survey, i);
    for (uint32_t i = 0; i < run->spawns.count; i++)
        if (((run->lacks & LACKS_INPUTS) || run->spawns.items[i].miss) &&
            str_is_one_of(run_str(run, run->spawns.items[i].mnemonic),
                          "CppArchive CppLink TestRunner"))
            follow(&survey, i);
    if (survey.followed)
        inquiry_order(inquiry);
    vec_close(&survey.origins);
    map_close(&survey.by_configuration);
}
