// A prediction as text.
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/viewer/prediction.h"

enum { MOST_ROWS = 8, ROWS_IN_WARNING = 2 };

static void add_size_and_rows(Text *text, const PredictionReport *report, size_t most) {
    text_printf(text, "%s of %s (", units_count(report->rerun.spawns).text,
                units_of(report->actions, "action").text);
    if (report->wall_millis && report->wall_millis < report->rerun.millis)
        text_printf(text, "about %s; ", units_duration(report->wall_millis).text);
    text_printf(text, "%s of action time when they last ran).\n",
                units_duration(report->rerun.millis).text);
    for (size_t i = 0; i < report->rows.count && i < most; i++) {
        const PredictionRow *row = &report->rows.items[i];
        text_add(text, str("  "));
        utf8_add_printable(text, str(row->title));
        text_printf(text, " (%s, %s)\n", units_of(row->cost.spawns, "action").text,
                    units_duration(row->cost.millis).text);
    }
    if (report->rows.count > most)
        text_printf(text, "  and %zu more\n", report->rows.count - most);
    if (!report->instead)
        return;
    text_add(text, str("  To reuse what is built, run:\n    "));
    utf8_add_printable(text, str(report->instead));
    text_add_char(text, '\n');
}

void view_prediction(const PredictionReport *report, Text *out) {
    if (report->rerun.spawns) {
        text_add(out, str("This would re-run "));
        add_size_and_rows(out, report, MOST_ROWS);
    } else if (report->actions) {
        text_printf(out, "Nothing %swould re-run the %s that this needs.\n",
                    report->notes.count ? "that can be counted " : "",
                    units_of(report->actions, "recorded action").text);
    }
    vec_each (note, &report->notes) {
        utf8_add_printable(out, str(*note));
        text_add_char(out, '\n');
    }
    if (report->rerun.spawns && report->may_hit_cache)
        text_add(out, str("Your cache has seen these options, and may supply the results.\n"));
    text_add(out, str("Edits to sources and BUILD files are not predicted.\n"));
}

void view_prediction_warning(const PredictionReport *report, Text *out) {
    text_add(out, str("bzwhy: this will re-run "));
    add_size_and_rows(out, report, ROWS_IN_WARNING);
    text_add(out, str("  Ctrl-C now saves the actions that have not started.\n"));
}
