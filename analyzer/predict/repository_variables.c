// What a repository's rule makes of another value of a variable, only running it tells.
#include "outlook.h"

static bool has_read_repository(const Graph *graph, const char *repository) {
    vec_each (file, &graph->files)
        if (str_is(path_repository(run_str(graph->runs.items->run, file->origin)), repository))
            return true;
    return false;
}

void repository_variables_predict(Outlook *outlook) {
    Prediction *prediction = outlook->prediction;
    const Revision *revision = outlook->record->request->revision;
    if (revision && revision->alone)
        return;
    vec_each (refetch, &outlook->record->request->refetches) {
        if (refetch->inferred && !has_read_repository(&outlook->record->graph, refetch->repository))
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
