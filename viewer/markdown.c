// The report as GitHub Markdown, for a pull request comment or a job summary.
//
// Escapes cannot stop GitHub from turning @name, #12 or a URL into a link or a notification, but
// code spans can. So every word that is not plain prose becomes one.
#include <ctype.h>

#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/viewer/viewer.h"

enum {
    // GitHub refuses a comment of more than 65,536 characters. The rest is the user's to add to.
    MOST_BYTES = 60000,
    CAUSES_BYTES = 45000,
    FULL_CAUSES = 5, // without --all
    ROWS_SHOWN = 10,
    LONGEST_LINE = 600, // columns
    BAR_CELLS = 20,
};

typedef struct {
    const Report *report;
    bool all;
    Text *out;
    Text line;
} Document;

// One line of limited length. Valid until the next call.
static Str printable(Document *document, const char *text) {
    Text *line = &document->line;
    text_truncate(line, 0);
    utf8_add_printable(line, str(text));
    size_t size = utf8_prefix(text_str(line), LONGEST_LINE).size;
    if (size < line->size) {
        text_truncate(line, size);
        text_add(line, str("…"));
    }
    return text_str(line);
}

static void add_backticks(Text *out, size_t count) {
    while (count--)
        text_add_char(out, '`');
}

static size_t longest_backticks(Str text) {
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void add_code(Text *out, Str text) {
    size_t inner = longest_backticks(text);
    add_backticks(out, inner + 1);
    text_printf(out, inner ? " %.*s " : "%.*s", STR_ARG(text));
    add_backticks(out, inner + 1);
}

static void add_block(Text *out, const char *language, Str lines) {
    size_t inner = longest_backticks(lines), fence = inner < 3 ? 3 : inner + 1;
    add_backticks(out, fence);
    text_printf(out, "%s\n%.*s", language, STR_ARG(lines));
    add_backticks(out, fence);
    text_add(out, str("\n\n"));
}

static bool is_prose(Str word) {
    for (size_t i = 0; i < word.size; i++) {
        unsigned char c = (unsigned char)word.data[i];
        bool inside = i > 0 && i + 1 < word.size;
        bool in_number = inside && isdigit((unsigned char)word.data[i - 1]);
        bool in_word = inside && isalpha((unsigned char)word.data[i + 1]);
        if (c < 0x80 && !isalnum(c) && !(in_number && strchr(",.", c)) &&
            !(in_word && strchr("'-", c)))
            return false;
    }
    return true;
}

static void add_word(Text *out, Str word) {
    if (str_skip(&word, "("))
        text_add_char(out, '(');
    Str core = word;
    const char *punctuation = str_contains(word, "(") ? ".,:;" : ".,:;)";
    while (core.size && !str_ends(core, "...") && strchr(punctuation, core.data[core.size - 1]))
        core.size--;
    if (is_prose(core))
        text_add(out, core);
    else
        add_code(out, core);
    text_add(out, str_from(word, core.size));
}

// The size of the `quoted command` that `text` starts with, as the engine writes them, or 0.
static size_t quoted_size(Str text) {
    const char *end = str_starts(text, "`") ? memchr(text.data + 1, '`', text.size - 1) : NULL;
    if (!end || end == text.data + 1)
        return 0;
    Str rest = str_from(text, (size_t)(end - text.data) + 1);
    size_t size = text.size - rest.size;
    Str tail = str_cut(&rest, ' ');
    return tail.size == 0 || str_is_one_of(tail, ". , : ; ) ).") ? size + tail.size : 0;
}

static void add_prose(Document *document, const char *text, bool with_commands) {
    for (Str rest = printable(document, text); rest.size;) {
        size_t quoted = with_commands ? quoted_size(rest) : 0;
        text_add(document->out, (Str){rest.data, quoted});
        rest = str_from(rest, quoted);
        add_word(document->out, str_cut(&rest, ' '));
        if (rest.size)
            text_add_char(document->out, ' ');
    }
}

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
        text_printf(lines, "%s: ", printable(document, change->name).data);
    text_printf(lines, "%s\n", printable(document, value).data);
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
            text_printf(
                &lines, "%7s %15s  %s\n",
                document->report->found->timed ? units_duration(share->cost.millis).text : "",
                units_of(share->cost.spawns, "action").text, printable(document, share->name).data);
        } else {
            add_side(document, &lines, '-', &cause->changes.items[shown]);
            add_side(document, &lines, '+', &cause->changes.items[shown]);
        }
    }
    size_t total = count && cause->changes.count > count ? cause->changes.count : count;
    if (shown < total)
        text_printf(&lines, "  and %s more\n", units_count(total - shown).text);
    if (lines.size)
        add_block(document->out, cause->shares.count ? "text" : "diff", text_str(&lines));
    text_close(&lines);
}

static void add_fix(Document *document, const Fix *fix) {
    if (!fix->text)
        return;
    text_add(document->out, str("**Fix:** "));
    add_prose(document, fix->text, true);
    text_add(document->out, str("\n\n"));
    // Never shortened, so that they can be pasted.
    Text lines = {0};
    vec_each (line, &fix->bazelrc) {
        utf8_add_printable(&lines, str(*line));
        text_add_char(&lines, '\n');
    }
    if (lines.size)
        add_block(document->out, "text", text_str(&lines));
    text_close(&lines);
}

static void add_cause(Document *document, size_t index) {
    const Cause *cause = &document->report->causes.items[index];
    Text *out = document->out;
    text_printf(out, "#### %zu. ", index + 1);
    add_prose(document, cause->title, false);
    text_add(out, str("\n\n"));
    if (cause->diagnosis->cost.total.spawns || report_millis(document->report, cause)) {
        add_bar(document, report_share(document->report, cause));
        add_cost(document, cause);
        text_add(out, str("\n\n"));
    }
    add_rows(document, cause, document->all ? SIZE_MAX : ROWS_SHOWN);
    vec_each (detail, &cause->details) {
        text_add(out, str("- "));
        add_prose(document, *detail, true);
        text_add_char(out, '\n');
    }
    vec_each (name, &cause->example) {
        text_add(out, str(name == cause->example.items ? "- For example: " : " → "));
        add_code(out, printable(document, *name));
    }
    text_add(out, str(cause->example.count ? "\n\n" : "\n"));
    add_fix(document, &cause->fix);
}

static void add_headline(Document *document, size_t index) {
    const Cause *cause = &document->report->causes.items[index];
    text_printf(document->out, "**%zu.** ", index + 1);
    add_prose(document, cause->title, false);
    text_add(document->out, str(" — "));
    add_cost(document, cause);
    text_add(document->out, str("\n\n"));
}

static void add_warning(Document *document, size_t index) {
    text_add(document->out, str("> **Note:** "));
    add_prose(document, document->report->warnings.items[index].text, true);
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
    add_prose(&document, report->verdict, false);
    text_add(out, str("\n\n"));
    if (report->timing) {
        add_prose(&document, report->timing, false);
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
