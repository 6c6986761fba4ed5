// A prediction as GitHub Markdown, for a comment on a pull request.
#include "bzwhy/base/units.h"
#include "bzwhy/viewer/prediction.h"
#include "markdown_text.h"

enum { MOST_ROWS = 10 };

static void add_paragraph(Text *out, const char *before, const char *text) {
    if (!text)
        return;
    text_add(out, str(before));
    markdown_add_prose(out, text, false);
    text_add(out, str("\n\n"));
}

static void add_cost(Text *out, const char *indent, Cost cost) {
    text_printf(out, "%s- **%s**, %s: ", indent, units_duration(cost.millis).text,
                units_of(cost.spawns, "action").text);
}

static void add_rest(Text *out, const char *indent, size_t count) {
    if (count > MOST_ROWS)
        text_printf(out, "%s- and %s more\n", indent, units_count(count - MOST_ROWS).text);
}

static void add_files(Text *out, const PredictionReport *report) {
    for (size_t i = 0; i < report->files.count && i < MOST_ROWS; i++) {
        const PredictionFile *file = &report->files.items[i];
        add_cost(out, "  ", file->cost);
        markdown_add_code(out, file->path);
        if (file->credit) {
            text_add(out, str(", by "));
            markdown_add_code(out, file->credit);
        }
        text_add_char(out, '\n');
    }
    add_rest(out, "  ", report->files.count);
}

void view_prediction_markdown(const PredictionReport *report, Text *out) {
    add_paragraph(out, "### ", report->verdict);
    add_paragraph(out, "", report->range);
    add_paragraph(out, "", report->culprit);
    for (size_t i = 0; i < report->rows.count && i < MOST_ROWS; i++) {
        const PredictionRow *row = &report->rows.items[i];
        add_cost(out, "", row->cost);
        markdown_add_prose(out, row->title, false);
        text_add_char(out, '\n');
        if (row->is_edits && (report->files.count > 1 || report->files.items->credit))
            add_files(out, report);
    }
    add_rest(out, "", report->rows.count);
    if (report->notes.count)
        text_add(out, str("\n**Not priced**\n\n"));
    for (size_t i = 0; i < report->notes.count && i < MOST_ROWS; i++) {
        text_add(out, str("- "));
        markdown_add_prose(out, report->notes.items[i].text, false);
        text_add_char(out, '\n');
    }
    add_rest(out, "", report->notes.count);
    if (report->instead) {
        text_add(out, str("\nTo reuse what is built, run "));
        markdown_add_code(out, report->instead);
        text_add_char(out, '\n');
    }
}
