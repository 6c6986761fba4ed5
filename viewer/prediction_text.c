// A prediction as text.
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/viewer/prediction.h"

enum { MOST_ROWS = 8, MOST_FILES = 5, MOST_NOTES = 8, ROWS_IN_WARNING = 2 };

static void add_line(Text *out, const char *indent, const char *line) {
    if (!line)
        return;
    text_add(out, str(indent));
    utf8_add_printable(out, str(line));
    text_add_char(out, '\n');
}

static void add_priced(Text *out, const char *indent, const char *title, Cost cost) {
    text_add(out, str(indent));
    utf8_add_printable(out, str(title));
    text_printf(out, " (%s, %s)\n", units_of(cost.spawns, "action").text,
                units_duration(cost.millis).text);
}

static void add_rest(Text *out, const char *indent, size_t count, size_t shown) {
    if (count > shown)
        text_printf(out, "%sand %s more\n", indent, units_count(count - shown).text);
}

// A single file is in its row's title.
static void add_files(Text *out, const PredictionReport *report, size_t most) {
    bool is_single = report->files.count == 1;
    for (size_t i = 0; i < report->files.count && i < most; i++) {
        const PredictionFile *file = &report->files.items[i];
        if (!is_single)
            add_priced(out, "    ", file->path, file->cost);
        add_line(out, is_single ? "    " : "      ", file->credit);
    }
    add_rest(out, "    ", report->files.count, most);
}

static void add_rows(Text *out, const PredictionReport *report, size_t most, size_t most_files) {
    for (size_t i = 0; i < report->rows.count && i < most; i++) {
        const PredictionRow *row = &report->rows.items[i];
        add_priced(out, "  ", row->title, row->cost);
        if (row->is_edits)
            add_files(out, report, most_files);
    }
    add_rest(out, "  ", report->rows.count, most);
    if (report->instead)
        text_add(out, str("  To reuse what is built, run:\n"));
    add_line(out, "    ", report->instead);
}

void view_prediction(const PredictionReport *report, Text *out) {
    add_line(out, "", report->verdict);
    add_line(out, "", report->range);
    add_line(out, "", report->culprit);
    add_rows(out, report, MOST_ROWS, MOST_FILES);
    for (size_t i = 0; i < report->notes.count && i < MOST_NOTES; i++)
        add_line(out, "", report->notes.items[i].text);
    if (report->notes.count > MOST_NOTES)
        text_printf(out, "--format json lists %s more.\n",
                    units_count(report->notes.count - MOST_NOTES).text);
    if (report->rerun.spawns && report->may_hit_cache)
        text_add(out, str("Your cache may supply the results.\n"));
}

void view_prediction_warning(const PredictionReport *report, Text *out) {
    text_printf(out, "bzwhy: this will re-run %s%s.\n",
                report->files.count && report->range ? "about " : "", report->size);
    add_rows(out, report, ROWS_IN_WARNING, 1);
    text_add(out, str("  Ctrl-C now saves the actions that have not started.\n"));
}
