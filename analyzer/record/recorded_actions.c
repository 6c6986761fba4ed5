#include "recorded_actions.h"

#include "base_actions.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/history/baseline.h"
#include "definitions_file.h"

typedef struct {
    RecordedActions *recorded;
    const char *workspace;
    History place; // with an arena of its own
} Walk;

static void load_run(void *context, const Build *build, Runs *runs) {
    RecordedActions *recorded = context;
    History *history = recorded->history;
    Error ignored;
    if (history->baseline)
        history_load(history, &history->entries.items[build - history->timeline.items],
                     &recorded->pool, runs, &ignored);
}

static void walk_workspace(void *argument) {
    Walk *walk = argument;
    definitions_load(&walk->place, walk->workspace, &walk->recorded->definitions_pool,
                     &walk->recorded->definitions);
}

// One waits for the processor, and the other for the file system.
static bool load_both(RecordedActions *recorded, const char *workspace, Error *error) {
    History *history = recorded->history;
    Walk walk = {.recorded = recorded, .workspace = workspace};
    archive_init_at(&walk.place, history->directory);
    Task task;
    task_start(&task, walk_workspace, &walk);
    bool ok = baseline_load(history, history->baseline, &recorded->pool, &recorded->layers, error);
    if (!history->baseline)
        base_actions_load(history_timeline(history), vec_last(&history->entries)->build.output_base,
                          &recorded->pool, &recorded->layers);
    history_release(history);
    task_finish(&task);
    history_close(&walk.place);
    return ok;
}

bool recorded_actions_open(RecordedActions *recorded, History *history, uint64_t signature,
                           PredictRequest *request, Error *error) {
    *recorded = (RecordedActions){.history = history};
    pool_init(&recorded->pool);
    pool_init(&recorded->definitions_pool);
    if ((history->baseline || history->reconstruction) &&
        !load_both(recorded, request->surroundings->workspace, error))
        return false;
    if (!recorded->layers.count)
        return error_set(error, "this needs a recorded build of the workspace; run `bzwhy bazel "
                                "build ...`, or `bzwhy init` to record them all");
    vec_each (entry, &history->entries)
        vec_push(&recorded->commands,
                 (PastCommand){entry->finished - entry->wall_millis, entry->finished,
                               entry->signature == signature});
    request->layers = &recorded->layers;
    request->timeline = history_timeline(history);
    request->commands = recorded->commands.items;
    request->definitions = &recorded->definitions;
    request->marks = &history->inherited;
    request->load = load_run;
    request->context = recorded;
    return true;
}

void recorded_actions_close(RecordedActions *recorded) {
    vec_close(&recorded->commands);
    definitions_close(&recorded->definitions);
    runs_close(&recorded->layers);
    pool_close(&recorded->definitions_pool);
    pool_close(&recorded->pool);
}
