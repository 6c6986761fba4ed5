#include <inttypes.h>

#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/docker/docker.h"
#include "bzwhy/history/logged.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/record/current_history.h"
#include "json_output.h"
#include "report.h"

enum {
    USUAL_RUNS = 15,
    USUAL_TOTALS = 6,
    COMMAND_COLUMNS = 44,
    WIDEST_COMMAND_COLUMNS = 160,
    TITLE_COLUMNS = 64,
    FIGURE_COLUMNS = 40
};

static const char HELP[] =
    "Usage: bzwhy history [--all] [--format text|json] [OUTPUT_BASE | CONTAINER:]\n"
    "\n"
    "Lists this workspace's builds, recorded or not, with what each ran and why, and totals\n"
    "the action time that went to each cause. @1 is the latest. `bzwhy @3` explains one, and\n"
    "`bzwhy @3 @1` compares two recorded ones.\n"
    "\n"
    "  --all    list every run and cause, in full\n";

typedef struct {
    HistoryCause cause;
    uint32_t runs, last_run;
} Total;

typedef VEC(Total) Totals;

static int compare_totals(const void *a, const void *b) {
    return COMPARE(((const Total *)b)->cause.cost.millis, ((const Total *)a)->cause.cost.millis);
}

// Edits are the work itself, and one line for them all keeps them from burying what can be fixed.
static HistoryCause heading_of(const HistoryCause *cause) {
    if (cause->kind == CAUSE_SOURCE)
        return (HistoryCause){
            .kind = cause->kind, .fingerprint = CAUSE_SOURCE, .title = "Source edits"};
    if (cause_is_first_run(cause->kind))
        return (HistoryCause){.kind = cause->kind,
                              .fingerprint = CAUSE_NEW_TARGET,
                              .title = "Actions recorded for the first time"};
    return (HistoryCause){
        .kind = cause->kind, .fingerprint = cause->fingerprint, .title = cause->title};
}

// A total has the title that its cause had last.
static void add_up(const History *history, Totals *totals) {
    vec_each (entry, &history->entries) {
        vec_each (cause, &entry->causes) {
            HistoryCause heading = heading_of(cause);
            Total *found = NULL;
            vec_each (total, totals)
                found = total->cause.fingerprint == heading.fingerprint ? total : found;
            if (!found) {
                vec_push(totals, (Total){.cause = heading});
                found = vec_last(totals);
            }
            found->cause.title = heading.title;
            cost_include(&found->cause.cost, cause->cost);
            found->runs += found->last_run != entry->build.number;
            found->last_run = entry->build.number;
        }
    }
    vec_sort(totals, compare_totals);
}

// Shortened to `limit` columns, and padded to `width`.
static void add_cell(Text *text, const char *value, size_t limit, size_t width) {
    Text safe = {0};
    utf8_add_printable(&safe, str(value));
    bool cut = utf8_width(text_str(&safe)) > limit;
    Str shown = cut ? utf8_prefix(text_str(&safe), limit - 1) : text_str(&safe);
    size_t used = utf8_width(shown) + cut;
    text_printf(text, "%.*s%s%*s", STR_ARG(shown), cut ? "…" : "",
                (int)(width > used ? width - used : 0), "");
    text_close(&safe);
}

static const char *command_of(const HistoryEntry *entry) {
    const char *line = entry->build.command_line;
    return line ? line : entry->build.command ? entry->build.command : "?";
}

static void add_outcome(Text *text, const History *history, const HistoryEntry *entry,
                        size_t limit) {
    const Build *build = &entry->build;
    Text outcome = {0};
    if (build->container.id)
        text_add(&outcome, str("[container] "));
    if (build->exit_code.value)
        text_add(&outcome,
                 str(build->exit_code.value == BAZEL_INTERRUPTED ? "[interrupted] " : "[failed] "));
    if (entry->logged && reconstruction_is_running(history->reconstruction, entry->logged - 1))
        text_add(&outcome, str("[running] "));
    if (entry->gap && !entry->causes.count)
        text_printf(&outcome, "Not captured: %s", entry->gap);
    else if (entry->causes.count)
        text_add(&outcome, str(entry->causes.items[0].title));
    else if (entry->cache_hits)
        text_add(&outcome, str(units_of(entry->cache_hits, "cache hit").text));
    add_cell(text, text_str(&outcome).data, limit, 0);
    text_close(&outcome);
}

// Of an old build that nobody recorded, only the slowest actions may be left.
static Figure say_ran(const HistoryEntry *entry) {
    Figure figure = history_is_gap(entry) ? (Figure){"?"} : units_count(entry->ran.spawns);
    if (entry->unrecorded && !entry->build.spawns_run.known)
        memcpy(strchr(figure.text, '\0'), "+", sizeof "+");
    return figure;
}

static void add_runs(Text *text, const History *history, bool all) {
    size_t count = history->entries.count;
    size_t first = all || count <= USUAL_RUNS ? 0 : count - USUAL_RUNS;
    size_t width = strlen("COMMAND");
    for (size_t i = first; i < count; i++) {
        size_t length = utf8_width(str(command_of(&history->entries.items[i])));
        width = length > width ? length : width;
    }
    size_t widest = all ? WIDEST_COMMAND_COLUMNS : COMMAND_COLUMNS;
    width = width < widest ? width : widest;
    size_t title_width = TITLE_COLUMNS;
    size_t terminal = report_view_options(all).columns;
    if (!all && terminal >= 2 * (size_t)FIGURE_COLUMNS &&
        terminal < FIGURE_COLUMNS + width + title_width) {
        size_t room = terminal - FIGURE_COLUMNS;
        width = width < room / 2 ? width : room / 2;
        title_width = room - width;
    }
    text_printf(text, "%-5s %-12s  %-*s  %7s  %7s  TOP CAUSE\n", "RUN", "FINISHED", (int)width,
                "COMMAND", "RAN", "TIME");
    if (first)
        text_printf(text, "      %s; --all lists them\n", units_of(first, "earlier run").text);
    for (size_t i = first; i < count; i++) {
        const HistoryEntry *entry = &history->entries.items[i];
        text_printf(text, "@%-4zu %-12s  ", count - i, units_moment(entry->finished).text);
        add_cell(text, command_of(entry), all ? SIZE_MAX : width, width);
        text_printf(text, "  %7s  %7s  ", say_ran(entry).text,
                    entry->wall_millis ? units_duration(entry->wall_millis).text : "?");
        add_outcome(text, history, entry, all ? SIZE_MAX : title_width);
        while (text->data[text->size - 1] == ' ')
            text->size--;
        text_add_char(text, '\n');
    }
}

static int print_text(const History *history, const Totals *totals, bool all) {
    Text text = {0};
    add_runs(&text, history, all);
    if (totals->count)
        text_printf(&text, "\nAction time by cause, over %s:\n",
                    units_of(history->entries.count, "run").text);
    for (size_t i = 0; i < totals->count && (all || i < USUAL_TOTALS); i++) {
        const Total *total = &totals->items[i];
        text_printf(&text, "%9s  ", units_duration(total->cause.cost.millis).text);
        add_cell(&text, total->cause.title, all ? SIZE_MAX : TITLE_COLUMNS, 0);
        text_printf(&text, " (%s in %s)\n", units_of(total->cause.cost.spawns, "action").text,
                    units_of(total->runs, "run").text);
    }
    return cli_print_and_close(&text);
}

static json_t *cause_json(const HistoryCause *cause) {
    json_t *object = json_output_cause(cause_kind_name(cause->kind), cause->title, cause->cost);
    json_object_set_new(object, "fingerprint", json_sprintf("%016" PRIx64, cause->fingerprint));
    return object;
}

static json_t *entry_json(const History *history, const HistoryEntry *entry) {
    json_t *build = json_object();
    json_t *causes = json_array();
    Arena scratch = {0};
    for (const BuildField *field = build_fields; field->name; field++) {
        const char *text = build_field_get(&entry->build, field, &scratch);
        if (text && field->type != FIELD_VARIABLE_LINES)
            json_object_set_new(build, field->name, json_output_text(text));
    }
    arena_close(&scratch);
    vec_each (cause, &entry->causes)
        json_array_append_new(causes, cause_json(cause));
    return json_pack("{so so sI sI sf sf sb so so so}", "run",
                     json_sprintf("@%zu", history_position(history, entry)), "command",
                     json_output_text(command_of(entry)), "reran", (json_int_t)entry->ran.spawns,
                     "cache_hits", (json_int_t)entry->cache_hits, "seconds",
                     (double)entry->ran.millis / 1000, "wall_seconds",
                     (double)entry->wall_millis / 1000, "recorded", !entry->unrecorded, "gap",
                     json_output_text(entry->gap), "causes", causes, "facts", build);
}

static int print_json(const History *history, const Totals *totals) {
    json_t *runs = json_array();
    json_t *sums = json_array();
    for (size_t i = history->entries.count; i--;)
        json_array_append_new(runs, entry_json(history, &history->entries.items[i]));
    vec_each (total, totals) {
        json_t *sum = cause_json(&total->cause);
        json_object_set_new(sum, "runs", json_integer(total->runs));
        json_array_append_new(sums, sum);
    }
    return json_output_print(json_pack("{si so so so}", "schema", 1, "project",
                                       json_output_text(history->project), "runs", runs, "totals",
                                       sums));
}

static int list(const char *base, bool all, bool json) {
    History history;
    Totals totals = {0};
    Error error;
    int status;
    if ((base ? history_open_base(&history, base, false, &error)
              : history_open(&history, false, &error)) &&
        history_find(&history, NULL, &error)) {
        logged_summarise(&history);
        history_release(&history);
        if (history.elsewhere)
            cli_note("no build is recorded here; showing those of %s", history.project);
        if (history.repair)
            cli_note("%s", history.repair);
        redact_number_entries(&history);
        add_up(&history, &totals);
        status = json ? print_json(&history, &totals) : print_text(&history, &totals, all);
    } else {
        status = cli_fail(&error);
    }
    vec_close(&totals);
    history_close(&history);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    bool all = false;
    const char *format = "text";
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(HELP));
        if (option == 'a')
            all = true;
        else if (option == 'f')
            format = optarg;
        else
            return cli_option_error("history", option, argv);
    }
    if (optind + 1 < argc)
        return cli_usage_error("history", "history takes at most one output base");
    if (!str_is_one_of(str(format), "text json"))
        return cli_usage_error("history", "--format is text or json");
    DockerCopies copies;
    Error error;
    int status =
        docker_copies_open(&copies, (const char *const *)argv + optind, argc - optind, &error)
            ? list(copies.paths.count ? copies.paths.items[0] : NULL, all,
                   strcmp(format, "json") == 0)
            : cli_fail(&error);
    docker_copies_close(&copies);
    return status;
}

const Command command_history = {"history", "list past builds and what they cost", run};
