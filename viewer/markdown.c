// The report as GitHub Markdown, for a pull request comment or a job summary.
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/viewer/viewer.h"
#include "markdown_text.h"

enum {
    // GitHub refuses a comment of more than 65,536 characters. The rest is the user's to add to.
    MOST_BYTES = 60000,
    CAUSES_BYTES = 45000,
    FULL_CAUSES = 5, // without --all
    ROWS_SHOWN = 10,
    BAR_CELLS = 20,
};

typedef struct {
    const Report *report;
    bool all;
    Text *out;
    Text line;
} Document;

static void add_cost(Document *document, const Cause *cause) {
    const Explanation *found = document->report->found;
    int64_t millis = report_millis(document->report, cause);
    uint32_t spawns = cause->diagnosis->cost.total.spawns;
    if (found->timed || found->wall.known || !spawns)
        text_printf(document->out, "**%s**, ", units_duration(millis).text);
    text_add(document->out, str(spawns ? units_of(spawns, "action").text : "no action"));
}

static void add_bar(Document *document, double part) {
    text_add_char(document->out, '`');
    for (int cell = 0; cell < BAR_CELLS; cell++)
        text_add(document->out, str(cell == 0 || cell + 0.5 < part * BAR_CELLS ? "█" : "░"));
    text_add(document->out, str("` "));
}

static void add_side(Document *document, Text *lines, char sign, const ChangeRow *change) {
    const char *value = sign == '-' ? change->before : change->after;
    if (!value)
        return;
    text_printf(lines, "%c ", sign);
    // A flag spells its own name.
    if (!str_starts(str(value), change->name))
        text_printf(lines, "%s: ", markdown_line(&document->line, change->name).data);
    text_printf(lines, "%s\n", markdown_line(&document->line, value).data);
}

static void add_rows(Document *document, const Cause *cause, size_t most) {
    size_t count = cause->shares.count   ? cause->shares.count
                   : cause->changes_told ? 0
                                         : cause->changes.count;
    size_t shown = 0;
    Text lines = {0};
    for (; shown < count && shown < most && lines.size < CAUSES_BYTES / 4; shown++) {
        if (cause->shares.count) {
            const CostRow *share = &cause->shares.items[shown];
            text_printf(&lines, "%7s %15s  %s\n",
                        document->report->found->timed ? units_duration(share->cost.millis).text
                                                       : "",
                        units_of(share->cost.spawns, "action").text,
                        markdown_line(&document->line, share->name).data);
        } else {
            add_side(document, &lines, '-', &cause->changes.items[shown]);
            add_side(document, &lines, '+', &cause->changes.items[shown]);
        }
    }
    size_t total = count && cause->changes.count > count ? cause->changes.count : count;
    if (shown < total)
        text_printf(&lines, "  and %s more\n", units_count(total - shown).text);
    if (lines.size)
        markdown_add_block(document->out, cause->shares.count ? "text" : "diff", text_str(&lines));
    text_close(&lines);
}

static void add_fix(Document *document, const Fix *fix) {
    if (!fix->text)
        return;
    text_add(document->out, str("**Fix:** "));
    markdown_add_prose(document->out, fix->text, true);
    text_add(document->out, str("\n\n"));
    // Never shortened, so that they can be pasted.
    Text lines = {0};
    vec_each (line, &fix->bazelrc) {
        utf8_add_printable(&lines, str(*line));
        text_add_char(&lines, '\n');
    }
    if (lines.size)
        markdown_add_block(document->out, "text", text_str(&lines));
    text_close(&lines);
}

static void add_cause(Document *document, size_t index) {
    const Cause *cause = &document->report->causes.items[index];
    Text *out = document->out;
    text_printf(out, "#### %zu. ", index + 1);
    markdown_add_prose(document->out, cause->title, false);
    text_add(out, str("\n\n"));
    if (cause->diagnosis->cost.total.spawns || report_millis(document->report, cause)) {
        add_bar(document, report_share(document->report, cause));
        add_cost(document, cause);
        text_add(out, str("\n\n"));
    }
    add_rows(document, cause, document->all ? SIZE_MAX : ROWS_SHOWN);
    vec_each (detail, &cause->details) {
        text_add(out, str("- "));
        markdown_add_prose(document->out, *detail, true);
        text_add_char(out, '\n');
    }
    vec_each (name, &cause->example) {
        text_add(out, str(name == cause->example.items ? "- For example: " : " → "));
        markdown_add_code(out, *name);
    }
    text_add(out, str(cause->example.count ? "\n\n" : "\n"));
    add_fix(document, &cause->fix);
}

static void add_headline(Document *document, size_t index) {
    const Cause *cause = &document->report->causes.items[index];
    text_printf(document->out, "**%zu.** ", index + 1);
    markdown_add_prose(document->out, cause->title, false);
    text_add(document->out, str(" — "));
    add_cost(document, cause);
    text_add(document->out, str("\n\n"));
}

static void add_warning(Document *document, size_t index) {
    text_add(document->out, str("> **Note:** "));
    markdown_add_prose(document->out, document->report->warnings.items[index].text, true);
    text_add(document->out, str("\n\n"));
}

// Adds parts `from` up to `to` for as long as they end within `limit`. Returns where it stopped.
static size_t add_fitting(Document *document, void (*add)(Document *, size_t), size_t from,
                          size_t to, size_t limit) {
    for (; from < to; from++) {
        size_t size = document->out->size;
        add(document, from);
        if (document->out->size > limit) {
            text_truncate(document->out, size);
            break;
        }
    }
    return from;
}

void view_markdown(const Report *report, const ViewOptions *options, Text *out) {
    Document document = {.report = report, .all = options->all, .out = out};
    size_t start = out->size, causes = report->causes.count;
    text_add(out, str("### "));
    markdown_add_prose(document.out, report->verdict, false);
    text_add(out, str("\n\n"));
    if (report->timing) {
        markdown_add_prose(document.out, report->timing, false);
        text_add(out, str("\n\n"));
    }
    add_fitting(&document, add_warning, 0, report->warnings.count, start + CAUSES_BYTES / 2);
    size_t full = options->all || causes < FULL_CAUSES ? causes : FULL_CAUSES;
    full = add_fitting(&document, add_cause, 0, full, start + CAUSES_BYTES);
    size_t listed = add_fitting(&document, add_headline, full, causes, start + MOST_BYTES - 100);
    if (listed < causes)
        text_printf(out, "And %s more, which `--format html` shows.\n\n",
                    units_count(causes - listed).text);
    text_truncate(out, out->size - 1);
    text_close(&document.line);
}
