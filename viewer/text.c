// The report as one screen of text.
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/rules/spawn.h"
#include "screen.h"

enum {
    INDENT = 3,
    BAR_CELLS = 12,
    COST_COLUMNS = 8,
    ROWS_SHOWN = 6,  // of a cause's changes or files
    FULL_LINES = 42, // causes that would pass this line get only their headline
    HEADLINE_LINES = 48,
    EXCERPT_COLUMNS = 70,
    EXCERPT_CONTEXT = 12,
};

typedef struct {
    Screen screen;
    const Report *report;
    bool all;
} Page;

static void put_bar(Page *page, double part) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int length = part >= 1 ? BAR_CELLS * 8 : (int)(part * BAR_CELLS * 8) + 1;
    Text bar = {0};
    for (; length > 0; length -= 8)
        text_add(&bar, str(eighths[length < 8 ? length : 8]));
    screen_put(&page->screen, STYLE_BAR, "%s", text_str(&bar).data);
    text_close(&bar);
}

static void put_headline(Page *page, const Cause *cause) {
    Screen *screen = &page->screen;
    size_t bar_column = screen->columns - BAR_CELLS - COST_COLUMNS;
    screen_put(screen, STYLE_BOLD, "%td. ", cause - page->report->causes.items + 1);
    screen_wrap(screen, STYLE_BOLD, INDENT, bar_column - 2, cause->title);
    int64_t millis = report_millis(page->report, cause);
    uint32_t spawns = cause->diagnosis->cost.total.spawns;
    bool timed = page->report->found->wall.known || page->report->found->timed || !spawns;
    if (spawns || millis) {
        if (screen->column >= bar_column)
            screen_newline(screen);
        screen_move(screen, bar_column);
        put_bar(page, report_share(page->report, cause));
        screen_move(screen, bar_column + BAR_CELLS);
        screen_put(screen, STYLE_BOLD, "%*s", COST_COLUMNS,
                   (timed ? units_duration(millis) : units_count(spawns)).text);
    }
    screen_newline(screen);
}

// A long value is shown from just before where it parts from `other`.
static void add_excerpt(const Page *page, Text *row, const char *value, const char *other) {
    Text printable = {0};
    size_t start = other ? str_common_start(str(value), str(other)) : 0;
    if (page->all || strlen(value) <= EXCERPT_COLUMNS || start <= EXCERPT_CONTEXT)
        start = EXCERPT_CONTEXT;
    start -= EXCERPT_CONTEXT;
    while (start && (value[start] & 0xc0) == 0x80)
        start--;
    utf8_add_printable(&printable, str(*value ? value + start : "\"\""));
    Str shown = utf8_prefix(text_str(&printable), page->all ? SIZE_MAX : EXCERPT_COLUMNS);
    text_printf(row, "%s%.*s%s", start ? "…" : "", STR_ARG(shown),
                shown.size < printable.size ? "…" : "");
    text_close(&printable);
}

static void put_change(Page *page, const ChangeRow *change, bool is_flag) {
    Text row = {0};
    const char *value = change->after ? change->after : change->before;
    if (value && (!change->before || !change->after))
        text_add(&row, str(change->after ? "+ " : "- "));
    // A flag spells its own name.
    if (!value || !is_flag || !str_starts(str(value), change->name)) {
        add_excerpt(page, &row, change->name, NULL);
        text_add(&row, str(value ? ": " : ""));
    }
    if (change->before)
        add_excerpt(page, &row, change->before, change->after);
    if (change->before && change->after)
        text_add(&row, str(" → "));
    if (change->after)
        add_excerpt(page, &row, change->after, change->before);
    screen_paragraph(&page->screen, STYLE_PLAIN, INDENT + 2, text_str(&row).data);
    text_close(&row);
}

static void put_share(Page *page, const CostRow *share) {
    Screen *screen = &page->screen;
    screen_move(screen, INDENT + 2);
    if (page->report->found->timed)
        screen_put(screen, STYLE_PLAIN, "%7s  ", units_duration(share->cost.millis).text);
    screen_put(screen, STYLE_DIM, "%7s %-7s  ", units_count(share->cost.spawns).text,
               share->cost.spawns == 1 ? "action" : "actions");
    screen_wrap(screen, STYLE_PLAIN, screen->column, screen->columns, share->name);
    screen_newline(screen);
}

static void put_rows(Page *page, const Cause *cause) {
    bool shares = cause->shares.count > 0;
    size_t count = shares ? cause->shares.count
                   : cause->changes_told && !(page->all && cause->changes.count > 1)
                       ? 0
                       : cause->changes.count;
    size_t shown = page->all || count <= ROWS_SHOWN + 1 ? count : ROWS_SHOWN;
    for (size_t i = 0; i < shown; i++)
        if (shares)
            put_share(page, &cause->shares.items[i]);
        else
            put_change(page, &cause->changes.items[i],
                       cause->diagnosis->kind != CAUSE_ENV &&
                           cause->diagnosis->kind != CAUSE_PLATFORM);
    size_t total = shares && cause->changes.count > count ? cause->changes.count : count;
    if (shown < total) {
        screen_move(&page->screen, INDENT + 2);
        screen_put(&page->screen, STYLE_DIM, "and %s more", units_count(total - shown).text);
        screen_newline(&page->screen);
    }
}

static void put_example(Page *page, const Cause *cause) {
    Text chain = {0};
    vec_each (name, &cause->example)
        text_printf(&chain, "%s%s",
                    chain.size                    ? " → "
                    : page->report->found->target ? "Path: "
                                                  : "e.g. ",
                    *name);
    if (chain.size)
        screen_paragraph(&page->screen, page->report->found->target ? STYLE_PLAIN : STYLE_DIM,
                         INDENT, chain.data);
    text_close(&chain);
}

static void put_fix(Screen *screen, const Fix *fix) {
    if (!fix->text)
        return;
    screen_move(screen, INDENT);
    screen_put(screen, STYLE_FIX, "Fix: ");
    screen_wrap(screen, STYLE_PLAIN, screen->column, screen->columns, fix->text);
    screen_newline(screen);
    // Never wrapped, so that it can be pasted.
    vec_each (line, &fix->bazelrc) {
        screen_move(screen, INDENT + strlen("Fix: ") + 2);
        screen_put(screen, STYLE_FIX, "%s", *line);
        screen_newline(screen);
    }
}

static void put_cause(Page *page, const Cause *cause) {
    screen_newline(&page->screen);
    put_headline(page, cause);
    put_rows(page, cause);
    vec_each (detail, &cause->details)
        screen_paragraph(&page->screen, STYLE_PLAIN, INDENT, *detail);
    put_example(page, cause);
    put_fix(&page->screen, &cause->fix);
}

// Returns how many causes were told in full.
static size_t put_causes(Page *page) {
    Screen *screen = &page->screen;
    const Report *report = page->report;
    size_t full = 0;
    for (; full < report->causes.count; full++) {
        size_t size = screen->out->size, lines = screen->lines;
        put_cause(page, &report->causes.items[full]);
        if (!page->all && full > 0 && screen->lines > FULL_LINES) {
            text_truncate(screen->out, size);
            screen->lines = lines;
            screen_newline(screen);
            break;
        }
    }
    size_t next = full;
    for (; next < report->causes.count && screen->lines < HEADLINE_LINES; next++)
        put_headline(page, &report->causes.items[next]);
    if (next < report->causes.count) {
        screen_put(screen, STYLE_DIM, "and %s more.",
                   units_count(report->causes.count - next).text);
        screen_newline(screen);
    }
    return full;
}

static void put_action(Page *page, const Action *action) {
    Screen *screen = &page->screen;
    const Run *run = page->report->found->after;
    screen_put(screen, STYLE_PLAIN, "%-6s",
               action->reran              ? "ran"
               : action->spawn->cache_hit ? "hit"
                                          : "same");
    bool timed = action->reran && page->report->found->timed;
    screen_put(screen, STYLE_PLAIN, "%7s  ",
               timed ? units_duration(action->spawn->millis).text : "");
    size_t column = screen->column;
    for (uint32_t i = 0; action->reran && i < action->causes.count; i++)
        screen_put(screen, STYLE_BOLD, "%s%u", i ? "," : "", action->causes.items[i] + 1);
    screen_move(screen, column + 6);
    screen_put(screen, STYLE_PLAIN, " %-12s %.*s", run_text(run, action->spawn->mnemonic),
               STR_ARG(spawn_owner(run, action->spawn)));
    if (action->spawn->label)
        screen_put(screen, STYLE_DIM, "  %.*s", STR_ARG(spawn_subject(run, action->spawn)));
    screen_newline(screen);
}

static void put_actions(Page *page) {
    Screen *screen = &page->screen;
    screen_newline(screen);
    screen_put(screen, STYLE_BOLD, "%-6s%7s  %-6s %s", "", "Time", "Cause", "Action");
    screen_newline(screen);
    vec_each (action, &page->report->found->actions)
        if (!page->report->found->target || action->selected)
            put_action(page, action);
}

static void put_hint(Page *page, bool shortened) {
    const Report *report = page->report;
    const Strings *example = &report->causes.items[0].example;
    const char *last = example->count ? *vec_last(example) : "";
    bool usable = str_starts(str(last), "//") && !strstr(last, "…");
    Text hint = {0};
    if (!report->found->target)
        text_printf(&hint, "Trace one target with --target %s. ", usable ? last : "LABEL");
    text_printf(&hint, "List every %s with --all.", shortened ? "cause and action" : "action");
    screen_newline(&page->screen);
    screen_paragraph(&page->screen, STYLE_DIM, 0, hint.data);
    text_close(&hint);
}

void view_text(const Report *report, const ViewOptions *options, Text *out) {
    Page page = {.report = report, .all = options->all};
    Screen *screen = &page.screen;
    screen_init(screen, options, out);
    if (report->timing)
        screen_paragraph(screen, STYLE_BOLD, 0, report->timing);
    screen_paragraph(screen, STYLE_BOLD, 0, report->verdict);
    size_t full = put_causes(&page);
    if (report->warnings.count)
        screen_newline(screen);
    vec_each (warning, &report->warnings) {
        screen_put(screen, STYLE_WARNING, "Note: ");
        screen_wrap(screen, STYLE_PLAIN, screen->column, screen->columns, warning->text);
        screen_newline(screen);
    }
    if (options->all && report->found->actions.count)
        put_actions(&page);
    else if (report->causes.count && report->found->reran.spawns && report->found->actions.count)
        put_hint(&page, full < report->causes.count);
    screen_close(screen);
}
