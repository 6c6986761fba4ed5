#include "bzwhy/viewer/prediction.h"

#include "bzwhy/base/units.h"
#include "bzwhy/model/mask.h"
#include "commits.h"
#include "instead.h"
#include "prediction_causes.h"

typedef struct {
    PredictionReport *report;
    Secrets secrets;
    Arena *arena;
} Writer;

static const char *masked(Writer *writer, const char *text) {
    return text ? arena_strdup(writer->arena, mask_text(text, &writer->secrets, writer->arena))
                : NULL;
}

static void add_file(Writer *writer, const PredictedFile *file, const CommitList *known) {
    PredictionFile row = {.path = masked(writer, file->path), .cost = file->cost};
    vec_each (commits, known) {
        if (strcmp(commits->path, file->path) != 0)
            continue;
        row.commits =
            (FileCommits){row.path, commits->count, masked(writer, commits->id),
                          masked(writer, commits->author), masked(writer, commits->subject)};
        row.credit = say_commits(&row.commits, writer->arena);
    }
    arena_push(writer->arena, &writer->report->files, row);
}

static void add_note(Writer *writer, const PredictedCause *cause) {
    PredictionNote note = {
        .kind = cause->kind,
        .subject = masked(writer, cause->changes.count ? cause->changes.items->name : ""),
        .text = masked(writer, say_uncounted(cause, writer->arena)),
        .is_unpriced = prospect_is_unpriced(cause->prospect),
        .cost = cause->cost,
    };
    vec_each (target, &cause->targets)
        arena_push(writer->arena, &note.targets, masked(writer, *target));
    arena_push(writer->arena, &writer->report->notes, note);
}

// "11 of 13 actions (about 40s on 8 cores; 4m 10s of action time when they last ran)"
static const char *say_size(const PredictionReport *report, Arena *arena) {
    Text text = {0};
    text_printf(&text, "%s of %s (", units_count(report->likely.spawns).text,
                units_of(report->actions, "action").text);
    if (report->wall_millis)
        text_printf(&text, "about %s on %s; ", units_duration(report->wall_millis).text,
                    units_of(report->cores, "core").text);
    text_printf(&text, "%s of action time when they last ran)",
                units_duration(report->likely.millis).text);
    return text_finish(&text, arena);
}

static const char *say_verdict(const PredictionReport *report, Arena *arena) {
    const char *subject =
        report->revision ? arena_printf(arena, "With %s, this", report->revision) : "This";
    bool is_priced = true;
    vec_each (note, &report->notes)
        is_priced &= !note->is_unpriced;
    if (report->likely.spawns)
        return arena_printf(arena, "%s would %sre-run %s.", subject,
                            report->certain.spawns < report->rerun.spawns ? "probably " : "",
                            report->size);
    if (report->rerun.spawns)
        return arena_printf(arena, "%s may re-run up to %s of %s (%s of action time).", subject,
                            units_count(report->rerun.spawns).text,
                            units_of(report->actions, "action").text,
                            units_duration(report->rerun.millis).text);
    if (!is_priced)
        return arena_printf(arena, "%s cannot be priced from the recorded builds.", subject);
    return arena_printf(arena, "Nothing would re-run the %s that this needs%s%s.",
                        units_of(report->actions, "recorded action").text,
                        report->revision ? ", with " : "",
                        report->revision ? report->revision : "");
}

static const char *say_range(const PredictionReport *report, Arena *arena) {
    if (!report->likely.spawns || report->certain.spawns == report->rerun.spawns)
        return NULL;
    const char *most =
        report->rerun.spawns > report->likely.spawns && report->most_wall_millis
            ? arena_printf(arena, " (about %s)", units_duration(report->most_wall_millis).text)
            : "";
    if (!report->certain.spawns)
        return arena_printf(arena, "Up to %s can run%s.", units_count(report->rerun.spawns).text,
                            most);
    return arena_printf(
        arena,
        "%s must run, and up to %s can%s: an output that comes out the same stops the spread.",
        units_count(report->certain.spawns).text, units_count(report->rerun.spawns).text, most);
}

// Of what the edits can re-run.
static const char *say_culprit(const PredictionReport *report, Arena *arena) {
    const PredictionFile *file = report->files.items;
    Cost all = {0};
    vec_each (row, &report->rows)
        all = row->is_edits ? row->cost : all;
    if (report->files.count < 2 || !all.spawns)
        return NULL;
    int64_t share = all.millis ? 100 * file->cost.millis / all.millis
                               : 100 * (int64_t)file->cost.spawns / all.spawns;
    if (share < 50)
        return NULL;
    return arena_printf(arena, "%d%% of what the edits cost is %s to %s.", (int)share,
                        file->commits.count == 1 ? "one commit's edit" : "the edit", file->path);
}

void prediction_report_init(PredictionReport *report, const Prediction *prediction,
                            const PredictionContext *context) {
    *report = (PredictionReport){.actions = prediction->actions,
                                 .certain = prediction->certain,
                                 .likely = prediction->likely,
                                 .rerun = prediction->rerun,
                                 .wall_millis = prediction->wall_millis,
                                 .most_wall_millis = prediction->most_wall_millis,
                                 .cores = prediction->cores,
                                 .avoidable = prediction->avoidable,
                                 .may_hit_cache = prediction->may_hit_cache,
                                 .only_tests = prediction->only_tests};
    Arena *arena = &report->arena;
    Writer writer = {.report = report, .arena = arena};
    secrets_init(&writer.secrets);
    vec_each (cause, &prediction->causes)
        arena_push(arena, &report->rows,
                   (PredictionRow){cause->kind,
                                   masked(&writer, say_predicted(prediction, cause, arena)),
                                   cause->cost, cause->prospect == PREDICTED_EDITS});
    vec_each (file, &prediction->files)
        add_file(&writer, file, &context->commits);
    vec_each (cause, &prediction->uncounted)
        add_note(&writer, cause);
    if (prediction->instead.words.count)
        report->instead =
            say_instead(prediction, context->invocation, context->launcher, &writer.secrets, arena);
    report->revision = masked(&writer, context->revision);
    report->size = say_size(report, arena);
    report->verdict = say_verdict(report, arena);
    report->range = say_range(report, arena);
    report->culprit = say_culprit(report, arena);
    secrets_close(&writer.secrets);
}

void prediction_report_close(PredictionReport *report) {
    arena_close(&report->arena);
}
