// What the stale files re-run: at the least, in all likelihood, and at the most.
#include "bzwhy/base/bits.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/output_base.h"
#include "outlook.h"
#include "workspace_files.h"

typedef struct {
    Outlook *outlook;
    Impact *impact;
    // For each node, the files of the batch that go on through it.
    uint64_t *none, *most;
    bool *likely_same; // for each file
    const char *execroot;
    int64_t last_command; // when Bazel last used the output base
    bool *reached;        // by any file of the kind at hand
} Pricing;

// Up to 64 files, which spread together.
typedef struct {
    const StaleFile *files[64];
    size_t count;
} Batch;

static void spread(Pricing *pricing, const Batch *batch, const uint64_t *passes) {
    for (size_t i = 0; i < batch->count; i++)
        vec_each (version, &batch->files[i]->versions)
            impact_change_file(pricing->impact, *version, UINT64_C(1) << i);
    impact_spread(pricing->impact, passes);
}

// The files that an action has already run for, in a build that was not recorded.
static uint64_t find_seen(const Pricing *pricing, const Batch *batch, const Hit *hit,
                          uint64_t suspects) {
    const Record *record = pricing->outlook->record;
    uint64_t left = hit->bits & suspects, seen = 0;
    int64_t ran =
        left ? past_unrecorded_run(record, &record->graph.nodes.items[hit->node], pricing->execroot)
             : 0;
    while (ran && left) {
        uint32_t bit = bits_take(&left);
        seen |= (uint64_t)(batch->files[bit]->changed < ran) << bit;
    }
    return seen;
}

// Marks the actions that read the files themselves, and sets `most` for the batch.
static void mark_readers(Pricing *pricing, const Batch *batch) {
    Outlook *outlook = pricing->outlook;
    uint64_t sure = 0, suspects = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const StaleFile *file = batch->files[i];
        // An output that is made again may return to what it was.
        bool may_return = file->producer && outlook->reruns[file->producer - 1];
        sure |= (uint64_t)(!file->unsure && !file->removed && !may_return) << i;
        suspects |= (uint64_t)(file->changed && file->changed < pricing->last_command) << i;
    }
    memset(pricing->most, 0xff, outlook->record->graph.nodes.count * sizeof *pricing->most);
    spread(pricing, batch, pricing->none);
    vec_each (hit, &pricing->impact->hits) {
        pricing->most[hit->node] = ~find_seen(pricing, batch, hit, suspects);
        outlook->certain[hit->node] |= (hit->sure & sure & pricing->most[hit->node]) != 0;
    }
}

static void price_batch(Pricing *pricing, const Batch *batch, Cost costs[static 64]) {
    Outlook *outlook = pricing->outlook;
    mark_readers(pricing, batch);
    spread(pricing, batch, pricing->most);
    vec_each (hit, &pricing->impact->hits) {
        hit->bits &= pricing->most[hit->node];
        pricing->reached[hit->node] |= hit->bits != 0;
    }
    impact_add_costs(pricing->impact, outlook->record->millis, costs);
    pricing->impact->same = pricing->likely_same;
    spread(pricing, batch, pricing->most);
    pricing->impact->same = NULL;
    vec_each (hit, &pricing->impact->hits)
        outlook->likely[hit->node] |= pricing->reached[hit->node];
}

static void add_file(Outlook *outlook, const StaleFile *file, Cost cost) {
    Prediction *prediction = outlook->prediction;
    const char *path = run_text(outlook->record->graph.runs.items->run, file->path);
    if (file->removed) {
        PredictedCause cause = cause_of(prediction, UNCOUNTED_REMOVED_FILE, CAUSE_SOURCE,
                                        (BuildChange){.kind = CHANGE_FILE, .name = path});
        cause.cost = cost;
        arena_push(&prediction->arena, &prediction->uncounted, cause);
    } else if (!file->producer) {
        arena_push(&prediction->arena, &prediction->files, (PredictedFile){path, cost});
    }
}

// Prices the sources, or else the generated files.
static void price_files(Pricing *pricing, bool generated) {
    Outlook *outlook = pricing->outlook;
    const Record *record = outlook->record;
    const StaleFile *next = record->stale.items, *end = next + record->stale.count;
    memset(pricing->reached, 0, record->graph.nodes.count);
    while (next < end) {
        Batch batch = {0};
        Cost costs[64] = {0};
        for (; next < end && batch.count < COUNT_OF(batch.files); next++)
            if ((next->producer != 0) == generated)
                batch.files[batch.count++] = next;
        price_batch(pricing, &batch, costs);
        for (size_t i = 0; i < batch.count; i++)
            if (costs[i].spawns)
                add_file(outlook, batch.files[i], costs[i]);
    }
    for (size_t i = 0; i < record->graph.nodes.count; i++)
        outlook->reruns[i] |= pricing->reached[i];
    Prediction *prediction = outlook->prediction;
    PredictedCause cause = {.prospect = generated ? PREDICTED_LEFT_OVER : PREDICTED_EDITS,
                            .kind = generated ? CAUSE_GENERATED : CAUSE_SOURCE,
                            .cost = outlook_cost(outlook, pricing->reached)};
    if (generated ? cause.cost.spawns : prediction->files.count)
        arena_push(&prediction->arena, &prediction->causes, cause);
}

static int compare_files(const void *left, const void *right) {
    const PredictedFile *a = left, *b = right;
    int order = cost_compare(a->cost, b->cost);
    return order ? order : strcmp(a->path, b->path);
}

void edits_open(EditsGraph *edits, const Record *record) {
    *edits = (EditsGraph){.record = record,
                          .includes = {.output_base = record->request->build->output_base,
                                       .pool = record->graph.runs.items->run->pool}};
    if (record->stale.count)
        includes_prefetch(&edits->includes);
}

static void make_impact(void *context) {
    EditsGraph *edits = context;
    impact_init(&edits->impact, &edits->record->graph, &edits->includes, edits->record->needed);
    includes_close(&edits->includes);
}

void edits_prepare(EditsGraph *edits) {
    if (edits->record->stale.count)
        task_start(&edits->making, make_impact, edits);
}

void edits_predict(Outlook *outlook, EditsGraph *edits) {
    const Record *record = outlook->record;
    if (!record->stale.count)
        return;
    size_t count = record->graph.nodes.count;
    const char *base = outlook->build->output_base;
    Pricing pricing = {
        .outlook = outlook,
        .impact = &edits->impact,
        .none = memory_alloc(count, sizeof(uint64_t)),
        .likely_same = stops_learn(record),
        .most = memory_alloc(count, sizeof(uint64_t)),
        .execroot = base ? output_base_execroot(base, &outlook->prediction->arena) : NULL,
        .last_command = base ? workspace_file_state(base, "lock").written : 0,
        .reached = memory_alloc(count, sizeof(bool)),
    };
    task_finish(&edits->making);
    price_files(&pricing, false);
    price_files(&pricing, true);
    outlook_follow_tests(record, outlook->certain);
    vec_sort(&outlook->prediction->files, compare_files);
    impact_close(&edits->impact);
    free(pricing.none);
    free(pricing.likely_same);
    free(pricing.most);
    free(pricing.reached);
}
