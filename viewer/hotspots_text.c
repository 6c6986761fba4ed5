// Hotspots as text.
#include "bzwhy/base/units.h"
#include "bzwhy/viewer/hotspots.h"
#include "screen.h"

enum { FILES_SHOWN = 10, STEPS_SHOWN = 5, PATH_COLUMN = 37 };

static Figure figure_of(const HotspotsReport *report, Cost cost, uint32_t times) {
    return report->timed ? units_duration(cost.millis * times)
                         : units_count((uint64_t)cost.spawns * times);
}

// A long chain keeps its start, where a cut saves most, and its end.
static void put_chain(Screen *screen, const Hotspot *file, bool all) {
    Text line = {0};
    size_t count = file->chain.count;
    for (size_t i = 0; i < count; i++) {
        const HotspotStep *step = &file->chain.items[i];
        if (all || i < STEPS_SHOWN - 1 || i + 1 == count)
            text_printf(&line, "%s%s (%s)", i ? " → " : "", step->target,
                        units_count(step->beyond.spawns).text);
        else if (i == STEPS_SHOWN - 1)
            text_printf(&line, " → %zu more", count - STEPS_SHOWN);
    }
    if (count)
        screen_paragraph(screen, STYLE_DIM, PATH_COLUMN + 2, line.data);
    text_close(&line);
}

static void put_file(Screen *screen, const HotspotsReport *report, const Hotspot *file, bool all) {
    screen_put(screen, STYLE_BOLD, "%9s",
               file->edits ? figure_of(report, file->cost, file->edits).text : "-");
    screen_put(screen, STYLE_PLAIN, " %6s %9s %8s  %s",
               report->knows_edits ? units_count(file->edits).text : "-",
               report->timed ? units_duration(file->cost.millis).text : "-",
               units_count(file->cost.spawns).text, file->path);
    screen_newline(screen);
    put_chain(screen, file, all);
}

void view_hotspots(const HotspotsReport *report, const ViewOptions *options, Text *out) {
    Screen screen;
    screen_init(&screen, options, out);
    screen_paragraph(&screen, STYLE_BOLD, 0, report->verdict);
    screen_newline(&screen);
    screen_put(&screen, STYLE_DIM, "%9s %6s %9s %8s  %s", "in all", "edits", "each", "actions",
               "file, and its costliest chain (actions by way of each target)");
    screen_newline(&screen);
    size_t count = report->files.count;
    size_t shown = options->all || count < FILES_SHOWN ? count : FILES_SHOWN;
    for (size_t i = 0; i < shown; i++)
        put_file(&screen, report, &report->files.items[i], options->all);
    if (shown < count || report->notes.count)
        screen_newline(&screen);
    if (shown < count) {
        screen_put(&screen, STYLE_PLAIN, "--all lists %s more, and --open draws a map of them.",
                   units_count(count - shown).text);
        screen_newline(&screen);
    }
    vec_each (note, &report->notes)
        screen_paragraph(&screen, STYLE_PLAIN, 0, *note);
    screen_close(&screen);
}
