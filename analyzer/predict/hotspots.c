#include "bzwhy/predict/hotspots.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/graph/impact.h"
#include "outlook.h"

// A chain takes a walk of the graph. So many vertices are walked in all, or else enough for a
// screen.
enum { CHAIN_BUDGET = 8000000, FEWEST_CHAINS = 20 };

typedef struct {
    Hotspot hotspot;
    List versions;
    double weight;
} Source;

typedef VEC(Source) Sources;

// The workspace's own, in the order that the logs first list them: neighbours reach much the same.
static Sources list_sources(Record *record) {
    const Graph *graph = &record->graph;
    const Run *run = graph->runs.items->run;
    Sources sources = {0};
    VEC(Indexes) versions = {0};
    Indexes place_by_path = {0}, removed = {0};
    vec_each (file, &record->stale)
        *indexes_at(&removed, file->path) = file->removed;
    for (uint32_t i = 0; i < graph->files.count; i++) {
        Id origin = graph->files.items[i].origin;
        Str path = run_str(run, origin);
        if (!record->readers[i].any || !origin || path_is_output(path) ||
            path_repository(path).size || *indexes_at(&removed, origin))
            continue;
        uint32_t *place = indexes_at(&place_by_path, origin);
        if (!*place) {
            vec_push(&sources, (Source){.hotspot.path = path.data});
            vec_push(&versions, (Indexes){0});
            *place = (uint32_t)sources.count;
        }
        arena_push(&record->arena, &versions.items[*place - 1], i);
    }
    for (size_t i = 0; i < versions.count; i++)
        sources.items[i].versions =
            (List){versions.items[i].items, (uint32_t)versions.items[i].count};
    vec_close(&versions);
    vec_close(&place_by_path);
    vec_close(&removed);
    return sources;
}

static void price(const Record *record, Impact *impact, Sources *sources) {
    for (size_t first = 0; first < sources->count; first += 64) {
        Source *batch = sources->items + first;
        size_t count = sources->count - first < 64 ? sources->count - first : 64;
        Cost costs[64] = {0};
        for (size_t i = 0; i < count; i++)
            vec_each (version, &batch[i].versions)
                impact_change_file(impact, *version, UINT64_C(1) << i);
        impact_spread(impact, NULL);
        impact_add_costs(impact, record->millis, costs);
        for (size_t i = 0; i < count; i++)
            batch[i].hotspot.cost = costs[i];
    }
}

static int compare_sources(const void *left, const void *right) {
    const Source *a = left, *b = right;
    int order = COMPARE(b->weight, a->weight);
    order = order ? order : cost_compare(a->hotspot.cost, b->hotspot.cost);
    return order ? order : strcmp(a->hotspot.path, b->hotspot.path);
}

static void rank(Sources *sources, const EditCounts *edits, bool timed) {
    vec_each (source, sources) {
        Hotspot *file = &source->hotspot;
        file->edits = map_get(&edits->by_path, hash_str(str(file->path)));
        source->weight = file->edits * (timed ? (double)file->cost.millis : file->cost.spawns);
    }
    vec_sort(sources, compare_sources);
}

static void find_chain(const Record *record, Impact *impact, Source *source, Arena *arena) {
    ImpactSteps steps = {0};
    impact_find_chain(impact, source->versions, record->millis, &steps);
    vec_each (step, &steps)
        arena_push(arena, &source->hotspot.chain,
                   (HotspotStep){arena_str(arena, step->name), step->beyond});
    vec_close(&steps);
}

static void sum_up(const Record *record, Hotspots *hotspots) {
    for (size_t i = 0; i < record->graph.nodes.count; i++) {
        if (!record->needed[i])
            continue;
        cost_include(&hotspots->all, (Cost){1, record->millis[i]});
        hotspots->timed |= !(record->graph.nodes.items[i].run->lacks & LACKS_TIMES);
    }
}

void hotspots_find(const PredictRequest *request, const char *output_base,
                   const EditCounts *(*await_edits)(void *context), void *context,
                   Hotspots *hotspots) {
    *hotspots = (Hotspots){0};
    Prediction notes = {0};
    Record record;
    Impact impact;
    Includes includes = {.output_base = output_base, .pool = request->layers->items->pool};
    includes_prefetch(&includes);
    record_init(&record, request, &notes);
    prediction_close(&notes);
    sum_up(&record, hotspots);
    impact_init(&impact, &record.graph, &includes, record.needed);
    includes_close(&includes);
    hotspots->unknown_compiles = impact.unknown_compiles;

    Sources sources = list_sources(&record);
    price(&record, &impact, &sources);
    rank(&sources, await_edits(context), hotspots->timed);
    vec_each (source, &sources) {
        if (!source->hotspot.cost.spawns)
            continue;
        if (hotspots->files.count < FEWEST_CHAINS + CHAIN_BUDGET / impact.count)
            find_chain(&record, &impact, source, &hotspots->arena);
        arena_push(&hotspots->arena, &hotspots->files, source->hotspot);
    }
    vec_close(&sources);
    impact_close(&impact);
    record_close(&record);
}

void hotspots_close(Hotspots *hotspots) {
    arena_close(&hotspots->arena);
}
