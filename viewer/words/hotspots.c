#include "bzwhy/viewer/hotspots.h"

#include "bzwhy/base/units.h"
#include "bzwhy/model/mask.h"

static const char *keep(const char *text, Secrets *secrets, Arena *arena) {
    return arena_strdup(arena, mask_text(text, secrets, arena));
}

static void add_file(HotspotsReport *report, const Hotspot *file, Secrets *secrets) {
    Arena *arena = &report->arena;
    Hotspot row = {
        .path = keep(file->path, secrets, arena), .cost = file->cost, .edits = file->edits};
    vec_each (step, &file->chain)
        arena_push(arena, &row.chain,
                   (HotspotStep){keep(step->target, secrets, arena), step->beyond});
    arena_push(arena, &report->files, row);
}

static const char *say_verdict(HotspotsReport *report, const char *since) {
    Arena *arena = &report->arena;
    Figure files = units_of(report->files.count, "source");
    if (!report->commits)
        return arena_printf(arena, "%s, ranked by what one edit can re-run.", files.text);
    return arena_printf(
        arena, "%s, ranked by what one edit can re-run, times their edits in %s%s%s.", files.text,
        units_of(report->commits, "commit").text, since ? " since " : "", since ? since : "");
}

void hotspots_report_init(HotspotsReport *report, const Hotspots *hotspots, const EditCounts *edits,
                          const char *since) {
    *report = (HotspotsReport){.all = hotspots->all,
                               .timed = hotspots->timed,
                               .knows_edits = edits->known,
                               .commits = edits->commits};
    Arena *arena = &report->arena;
    Secrets secrets;
    secrets_init(&secrets);
    vec_each (file, &hotspots->files)
        add_file(report, file, &secrets);
    secrets_close(&secrets);
    report->verdict = say_verdict(report, since);
    if (!edits->known)
        arena_push(arena, &report->notes, "Git has no history here, so edits are not counted.");
    else if (!edits->commits)
        arena_push(arena, &report->notes,
                   since ? arena_printf(arena, "No commit has edited a file since %s.", since)
                         : "No commit has edited a file yet.");
    if (hotspots->unknown_compiles)
        arena_push(
            arena, &report->notes,
            arena_printf(arena,
                         "For %s, every declared header counts: those really read are known only "
                         "in the workspace that was built.",
                         units_of(hotspots->unknown_compiles, "compile").text));
}

void hotspots_report_close(HotspotsReport *report) {
    arena_close(&report->arena);
}
