// Gathers what is on record of a command: its actions, and the files that they no longer match.
#include "bzwhy/base/memory.h"
#include "outlook.h"

static void build_graph(Record *record) {
    const Runs *layers = record->request->layers;
    VEC(const Run *) ranked = {0};
    for (Distance distance = 0; distance < DISTANCE_COUNT; distance++)
        for (size_t i = layers->count; i--;)
            if (distance_of(&layers->items[i].build, record->request->build) == distance)
                vec_push(&ranked, &layers->items[i]);
    graph_init(&record->graph, ranked.items, ranked.count, true);
    vec_close(&ranked);
}

void record_init(Record *record, const PredictRequest *request, Prediction *prediction) {
    *record = (Record){.request = request};
    const Build *largest = past_largest(request->timeline);
    if (largest)
        record->usual_millis = largest->summary.ran.millis / largest->summary.ran.spawns;
    build_graph(record);
    past_find_settled(record);
    stale_find(record);
    objects_find_uses(record);
    ghosts_find(record);
    needs_find(record, prediction);
    const Graph *graph = &record->graph;
    record->millis = memory_alloc(graph->nodes.count, sizeof *record->millis);
    for (size_t i = 0; i < graph->nodes.count; i++)
        record->millis[i] = record->needed[i] ? node_millis(record, &graph->nodes.items[i]) : -1;
}

void record_close(Record *record) {
    graph_close(&record->graph);
    free(record->readers);
    free(record->object_uses);
    free(record->passed_over);
    free(record->ghosts);
    free(record->needed);
    free(record->millis);
    vec_close(&record->stale);
    arena_close(&record->arena);
}
