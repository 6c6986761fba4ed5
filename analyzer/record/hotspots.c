#include "bzwhy/record/hotspots.h"

#include "bzwhy/base/parallel.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/record/git_history.h"
#include "bzwhy/record/ingest.h"
#include "recorded_actions.h"

// Git takes as long as all the rest, so it is asked on a thread of its own.
typedef struct {
    const char *directory, *since;
    EditCounts counts;
    Task task;
} Counting;

static void count_edits(void *argument) {
    Counting *counting = argument;
    git_count_edits(counting->directory, counting->since, &counting->counts);
}

static const EditCounts *await_edits(void *context) {
    Counting *counting = context;
    task_finish(&counting->task);
    return &counting->counts;
}

// The question is what `bazel test` would run, in the mode and the place of `like`.
static bool rank(const HotspotsQuestion *question, PredictRequest request, const Build *like,
                 Counting *counting, HotspotsReport *report, Error *error) {
    Build build = {.command = "test"};
    vec_each (target, &question->targets)
        arena_push(&build.arena, &build.targets, *target);
    if (!build.targets.count)
        arena_push(&build.arena, &build.targets, "//...");
    build_merge(&build, like);
    build.number = 0;
    request.build = &build;
    const char *workspace = request.surroundings->workspace;
    const char *base =
        build.output_base ? build.output_base : output_base_linked(workspace, &build.arena);
    Hotspots hotspots;
    hotspots_find(&request, base, await_edits, counting, &hotspots);
    hotspots_report_init(report, &hotspots, &counting->counts, question->since);
    bool ok = hotspots.files.count ||
              error_set(error,
                        hotspots.all.spawns
                            ? "no action of %s is known to read a source of this workspace"
                            : "no action of %s is on record",
                        build.targets.items[0]);
    hotspots_close(&hotspots);
    build_close(&build);
    return ok;
}

static const Build *find_last_to_run(const PredictRequest *request) {
    const Build *last = &vec_last(request->layers)->build;
    vec_each (build, &request->timeline)
        last = build->summary.ran.spawns || build->summary.cache_hits ? build : last;
    return last;
}

static bool rank_history(const HotspotsQuestion *question, PredictRequest request,
                         Counting *counting, HotspotsReport *report, Error *error) {
    History history;
    bool ok = archive_init(&history, request.surroundings->workspace, error) &&
              (!archive_exists(&history) || ingest_queue(&history, error));
    if (ok) {
        RecordedActions recorded;
        ok = recorded_actions_open(&recorded, &history, 0, &request, error) &&
             rank(question, request, find_last_to_run(&request), counting, report, error);
        recorded_actions_close(&recorded);
    }
    history_close(&history);
    return ok;
}

bool hotspots_for_workspace(const HotspotsQuestion *question, HotspotsReport *report,
                            Error *error) {
    *report = (HotspotsReport){0};
    Arena arena = {0};
    Surroundings around = {.directory = real_path_or_same(".", &arena)};
    const char *workspace = invocation_find_workspace(around.directory, &arena);
    around.workspace = workspace ? workspace : around.directory;
    Counting counting = {.directory = around.workspace, .since = question->since};
    task_start(&counting.task, count_edits, &counting);
    static const Definitions none;
    PredictRequest request = {
        .surroundings = &around, .layers = question->logs, .definitions = &none};
    bool ok;
    if (question->logs)
        ok = rank(question, request, &vec_last(question->logs)->build, &counting, report, error);
    else if (workspace)
        ok = rank_history(question, request, &counting, report, error);
    else
        ok = error_set(error, "this is not a Bazel workspace; go to one, or name an execution log");
    await_edits(&counting);
    map_close(&counting.counts.by_path);
    arena_close(&arena);
    return ok;
}
