// What a repository's rule makes of another value of a variable, only running it tells.
#include "bzwhy/base/memory.h"
#include "outlook.h"

static bool set_has_repository(const Graph *graph, const GraphRun *each, const FileSet *set,
                               const char *repository) {
    vec_each (file, &set->files) {
        Id origin = graph->files.items[each->first_file + *file].origin;
        if (str_is(path_repository(run_str(each->run, origin)), repository))
            return true;
    }
    return false;
}

// By an action that this command needs. A marker outlives its repository's last use.
static bool is_read(const Outlook *outlook, const char *repository) {
    const Graph *graph = &outlook->record->graph;
    bool *needed = memory_alloc(2 * graph->vertex_count, sizeof *needed);
    bool *reached = needed + graph->vertex_count, found = false;
    memcpy(needed, outlook->record->needed, graph->nodes.count);
    graph_spread(graph, &graph->inputs, needed, false, reached);
    vec_each (each, &graph->runs)
        for (size_t i = 0; i < each->run->sets.count && !found; i++)
            found = reached[each->first_set + i] &&
                    set_has_repository(graph, each, &each->run->sets.items[i], repository);
    free(needed);
    return found;
}

void repository_variables_predict(Outlook *outlook) {
    Prediction *prediction = outlook->prediction;
    const Revision *revision = outlook->record->request->revision;
    if (revision && revision->alone)
        return;
    vec_each (refetch, &outlook->record->request->refetches) {
        if (refetch->inferred && !is_read(outlook, refetch->repository))
            continue;
        PredictedCause cause =
            cause_of(prediction, UNCOUNTED_REFETCH, CAUSE_REPOSITORY,
                     (BuildChange){.kind = CHANGE_VARIABLE, .name = refetch->name});
        arena_push(&prediction->arena, &cause.changes,
                   (BuildChange){.kind = CHANGE_REPOSITORY, .name = refetch->repository});
        arena_push(&prediction->arena, &prediction->uncounted, cause);
        memcpy(outlook->reruns, outlook->record->needed, outlook->record->graph.nodes.count);
    }
}
