#include <ctype.h>
#include <unistd.h>

#include "browser.h"
#include "bzwhy/base/units.h"
#include "bzwhy/record/hotspots.h"
#include "json_output.h"
#include "operands.h"
#include "report.h"

static const char HELP[] =
    "Usage: bzwhy hotspots [OPTIONS] [LOG...]\n"
    "\n"
    "Ranks the sources that cost most to touch: what one edit can re-run, times the commits that\n"
    "edited it. Each has the chain of targets that makes it costly. It works from the recorded\n"
    "builds, or from the execution log of a full build.\n"
    "\n"
    "  --target PATTERN  count only what these targets need (default //...); may be repeated\n"
    "  --since DATE      count edits since then: 2025-01-31, \"3 months ago\" or 90d\n"
    "                    (default: the last 10,000 commits)\n"
    "  --open            also explore a treemap in your browser\n"
    "  --all             list every file\n"
    "  --format FORMAT   text (the default), json or html\n";

typedef struct {
    HotspotsQuestion question;
    const char *format;
    bool open, all;
    Arena arena;
} Request;

static json_t *json_seconds(const HotspotsReport *report, Cost cost) {
    return report->timed ? json_real((double)cost.millis / 1000) : json_null();
}

static json_t *json_of_file(const HotspotsReport *report, const Hotspot *file) {
    json_t *chain = json_array();
    vec_each (step, &file->chain)
        json_array_append_new(chain,
                              json_pack("{so sI so}", "target", json_output_text(step->target),
                                        "spawns", (json_int_t)step->beyond.spawns, "seconds",
                                        json_seconds(report, step->beyond)));
    return json_pack("{so sI so sI so}", "path", json_output_text(file->path), "spawns",
                     (json_int_t)file->cost.spawns, "seconds", json_seconds(report, file->cost),
                     "edits", (json_int_t)file->edits, "chain", chain);
}

// A file at a time: as one document, half a million would take a gigabyte.
static int print_json(const HotspotsReport *report) {
    json_t *notes = json_array();
    vec_each (note, &report->notes)
        json_array_append_new(notes, json_output_text(*note));
    Text out = {0};
    text_printf(&out,
                "{\"schema\": 1, \"actions\": %u, \"commits\": %u, \"notes\": ", report->all.spawns,
                report->commits);
    json_output_add(&out, notes);
    text_add(&out, str(", \"files\": ["));
    vec_each (file, &report->files) {
        text_add(&out, str(file == report->files.items ? "\n " : ",\n "));
        json_output_add(&out, json_of_file(report, file));
    }
    text_add(&out, str("]}\n"));
    return cli_print_and_close(&out);
}

static int show(const HotspotsReport *report, Request *request) {
    bool is_html = strcmp(request->format, "html") == 0;
    Text text = {0}, page = {0};
    ViewOptions view = report_view_options(request->all);
    view_hotspots(report, &view, &text);
    if (is_html || request->open)
        view_hotspots_page(report, &page);
    int status = strcmp(request->format, "json") == 0
                     ? print_json(report)
                     : cli_print(text_str(is_html && !request->open ? &page : &text));
    Error error;
    if (status == EXIT_ANSWERED && request->open && !browser_show(text_str(&page), &error))
        status = cli_fail(&error);
    text_close(&text);
    text_close(&page);
    return status;
}

static int answer(Request *request) {
    HotspotsReport report;
    Error error;
    int status = hotspots_for_workspace(&request->question, &report, &error)
                     ? show(&report, request)
                     : cli_fail(&error);
    hotspots_report_close(&report);
    return status;
}

static int answer_from_logs(Request *request, EvidenceRequest logs) {
    Operands operands;
    Error error;
    bool ok = operands_open(&operands, logs, USE_TO_SHOW, &error);
    for (size_t i = 0; ok && i < operands.count; i++)
        if (operands.runs[i].lacks & (LACKS_INPUTS | LACKS_SPAWNS))
            ok = error_set(&error, "%s does not list the actions' inputs; an execution log does",
                           operands.runs[i].name);
    request->question.logs = &(Runs){operands.runs, operands.count, 0};
    int status = ok ? answer(request) : cli_fail(&error);
    request->question.logs = NULL;
    operands_close(&operands);
    return status;
}

// Git would take "90d" for some other date.
static const char *parse_since(const char *text, Arena *arena) {
    int64_t millis;
    if (!*text || isdigit((unsigned char)strchr(text, '\0')[-1]) ||
        !units_parse_duration(text, &millis))
        return text;
    int64_t then = units_now_millis() - millis;
    return arena_printf(arena, "%.16s", units_date(then > 0 ? then : 0).text);
}

static int parse_and_answer(Request *request, int argc, char **argv) {
    static const struct option known[] = {
        {"target", required_argument, NULL, 't'},
        {"since", required_argument, NULL, 's'},
        {"format", required_argument, NULL, 'f'},
        {"open", no_argument, NULL, 'o'},
        {"all", no_argument, NULL, 'a'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(HELP));
        if (option == '?' || option == ':')
            return cli_option_error("hotspots", option, argv);
        if (option == 't')
            arena_push(&request->arena, &request->question.targets, optarg);
        if (option == 's')
            request->question.since = parse_since(optarg, &request->arena);
        request->format = option == 'f' ? optarg : request->format;
        request->open |= option == 'o';
        request->all |= option == 'a';
    }
    if (!str_is_one_of(str(request->format), "text json html"))
        return cli_usage_error("hotspots", "--format is text, json or html");
    if (strcmp(request->format, "html") == 0 && !request->open && isatty(STDOUT_FILENO))
        return cli_usage_error("hotspots", "a page is of no use in a terminal; use --open");
    EvidenceRequest logs = {.operands = (const char *const *)argv + optind, .count = argc - optind};
    return logs.count ? answer_from_logs(request, logs) : answer(request);
}

static int run(int argc, char **argv) {
    Request request = {.format = "text"};
    int status = parse_and_answer(&request, argc, argv);
    arena_close(&request.arena);
    return status;
}

const Command command_hotspots = {"hotspots", "rank the files that cost most to touch", run};
