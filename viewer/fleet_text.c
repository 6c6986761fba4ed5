// A team's report for a terminal, and as Markdown.
#include "bzwhy/base/units.h"
#include "bzwhy/viewer/team.h"
#include "screen.h"

enum { INDENT = 4, ROWS_SHOWN = 8 };

static void put_heading(Screen *screen, const char *heading) {
    screen_newline(screen);
    screen_paragraph(screen, STYLE_BOLD, 0, heading);
    screen_newline(screen);
}

static size_t count_shown(size_t count, bool all) {
    return all || count <= ROWS_SHOWN + 1 ? count : ROWS_SHOWN;
}

static void put_rest(Screen *screen, size_t count, bool all) {
    if (count_shown(count, all) == count)
        return;
    screen_move(screen, INDENT);
    screen_put(screen, STYLE_DIM, "and %s more", units_count(count - ROWS_SHOWN).text);
    screen_newline(screen);
}

static void put_rates(Screen *screen, const char *heading, const HitRates *rates, const char *blank,
                      bool all) {
    if (!rates->count)
        return;
    put_heading(screen, heading);
    for (size_t i = 0; i < count_shown(rates->count, all); i++) {
        const HitRate *rate = &rates->items[i];
        screen_move(screen, INDENT);
        screen_put(screen, STYLE_PLAIN, "%5.1f%% of %9s  %s", 100 * hit_rate_of(rate),
                   units_count(rate->hits + rate->misses).text, *rate->name ? rate->name : blank);
        screen_newline(screen);
    }
    put_rest(screen, rates->count, all);
}

static void put_conflicts(Screen *screen, const CacheUse *cache, bool all) {
    if (!cache->conflicts.count)
        return;
    put_heading(screen, "Outputs that differed between uploads for one key:");
    for (size_t i = 0; i < count_shown(cache->conflicts.count, all); i++) {
        const Conflict *conflict = &cache->conflicts.items[i];
        screen_move(screen, INDENT);
        screen_put(screen, STYLE_PLAIN, "%9s  %s", units_of(conflict->times, "time").text,
                   conflict->path);
        screen_newline(screen);
    }
    put_rest(screen, cache->conflicts.count, all);
}

// Its rows are indented by four, which makes them code in Markdown.
static void add_tables(const FleetReport *report, const ViewOptions *options, Text *out) {
    const Fleet *fleet = report->fleet;
    Screen screen;
    screen_init(&screen, options, out);
    put_conflicts(&screen, &fleet->cache, options->all);
    if (report->eviction) {
        screen_newline(&screen);
        screen_paragraph(&screen, STYLE_PLAIN, 0, report->eviction);
    }
    put_rates(&screen, "Hit rate by machine:", &fleet->machines, "(unknown)", options->all);
    put_rates(&screen, "Hit rate by token:", &fleet->tokens, "(none)", options->all);
    put_rates(&screen, "Hit rate by prefix:", &fleet->prefixes, "(none)", options->all);
    screen_close(&screen);
}

void view_fleet_text(const FleetReport *report, const ViewOptions *options, Text *out) {
    view_text(&report->report, options, out);
    add_tables(report, options, out);
}

void view_fleet_markdown(const FleetReport *report, const ViewOptions *options, Text *out) {
    view_markdown(&report->report, options, out);
    add_tables(report, &(ViewOptions){0}, out);
}
