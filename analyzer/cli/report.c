#include "report.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "browser.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/read/read.h"

typedef struct ReportFormat {
    const char *name;
    const char *extensions; // of an output file that asks for it
    void (*view)(const Report *report, const ViewOptions *options, Text *out);
} ReportFormat;

enum { FORMAT_TEXT, FORMAT_TRACE, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_HTML };

static const ReportFormat formats[] = {
    [FORMAT_TEXT] = {"text", ".txt", view_text},
    [FORMAT_TRACE] = {"trace", ".trace .trace.json", view_trace},
    [FORMAT_JSON] = {"json", ".json", view_json},
    [FORMAT_MARKDOWN] = {"markdown", ".md", view_markdown},
    [FORMAT_HTML] = {"html", ".html .htm", view_html},
};

const char report_options_help[] =
    "  --open              also explore the report in your browser\n"
    "  --target PATTERN    trace a label (//app, //app/...) or an output path to its causes\n"
    "  --all               list every cause, change and action\n"
    "  --format FORMAT     text (the default), json, markdown, html, or trace for Perfetto\n"
    "  -o, --output FILE   write the report there; .json, .md, .html and .trace set the format\n"
    "  --fail-on KIND,...  exit with 1 if a cause of such a kind is found, or 2 if evidence is cut "
    "off\n"
    "  --show-secrets      do not mask tokens and passwords\n";

static int take_format(ReportOptions *options, const char *command) {
    for (options->format = formats; options->format < formats + COUNT_OF(formats);
         options->format++)
        if (strcmp(options->format->name, optarg) == 0)
            return 0;
    return cli_usage_error(command, "unknown format '%s': use text, json, markdown, html or trace",
                           optarg);
}

static int take_kinds(ReportOptions *options) {
    Str rest = str(optarg);
    do {
        Str name = str_cut(&rest, ',');
        CauseKind kind;
        if (cause_kind_parse(name, &kind)) {
            options->fail_on |= 1U << kind;
            continue;
        }
        Text kinds = {0};
        for (kind = 0; kind < CAUSE_KIND_COUNT; kind++)
            text_printf(&kinds, "%s%s", kind ? ", " : "", cause_kind_name(kind));
        cli_note("--fail-on: unknown kind '%.*s'; the kinds are %s", STR_ARG(name), kinds.data);
        text_close(&kinds);
        return EXIT_BAD_INPUT;
    } while (rest.size);
    return 0;
}

int report_take_option(ReportOptions *options, const char *command, int option, char **argv) {
    switch (option) {
    case REPORT_FORMAT:
        return take_format(options, command);
    case REPORT_FAIL_ON:
        return take_kinds(options);
    case 'o':
        options->output = optarg;
        return 0;
    case REPORT_OPEN:
        options->open = true;
        return 0;
    case REPORT_TARGET:
        options->explain.target = optarg;
        return 0;
    case REPORT_ALL:
        options->all = true;
        return 0;
    case REPORT_SHOW_SECRETS:
        options->explain.show_secrets = true;
        return 0;
    default:
        return cli_option_error(command, option, argv);
    }
}

ViewOptions report_view_options(bool all) {
    struct winsize size;
    bool terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    return (ViewOptions){all, cli_wants_colour(STDOUT_FILENO), terminal ? size.ws_col : 0};
}

// Written in place, since the path may be a device or a pipe.
static int write_file(const char *path, Str text) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    Error error;
    bool ok = (fd >= 0 && files_write_all(fd, text.data, text.size)) ||
              error_errno(&error, "cannot write %s", path);
    // A network file system may report a failed write only now.
    if (fd >= 0 && close(fd) != 0 && ok)
        ok = error_errno(&error, "cannot write %s", path);
    return ok ? EXIT_ANSWERED : cli_fail(&error);
}

// An empty log shows nothing of what it is, so the operands are looked for too.
static bool is_evidence(const Report *report, const char *path) {
    struct stat output, input;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return false;
    for (size_t i = 0; i < report->found->run_count; i++)
        if (stat(report->found->runs[i].name, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return true;
    return evidence_may_be_at(path);
}

static const ReportFormat *choose_format(const ReportOptions *options) {
    if (options->format)
        return options->format;
    for (size_t i = 0; options->output && i < COUNT_OF(formats); i++)
        if (str_ends_one_of(str(options->output), formats[i].extensions))
            return &formats[i];
    return &formats[options->open && options->output ? FORMAT_HTML : FORMAT_TEXT];
}

static int write_format(const Report *report, const ReportOptions *options,
                        const ReportFormat *format) {
    if (format == &formats[FORMAT_TRACE] && !view_can_trace(report)) {
        cli_note("%s does not say when its actions ran, so it makes no trace; a compact execution "
                 "log (Bazel 7.1 and later) does",
                 report->found->after->name);
        return EXIT_BAD_INPUT;
    }
    if (format == &formats[FORMAT_HTML] && !options->output && isatty(STDOUT_FILENO)) {
        cli_note("a page is of no use in a terminal; add --open, or -o report.html");
        return EXIT_BAD_INPUT;
    }
    if (options->output && is_evidence(report, options->output)) {
        cli_note(
            "the report would overwrite %s, which may be evidence of a build; give -o another name",
            options->output);
        return EXIT_BAD_INPUT;
    }
    ViewOptions view =
        options->output ? (ViewOptions){.all = options->all} : report_view_options(options->all);
    Text out = {0};
    format->view(report, &view, &out);
    int status =
        options->output ? write_file(options->output, text_str(&out)) : cli_print(text_str(&out));
    text_close(&out);
    return status;
}

static int open_page(const Report *report) {
    Text page = {0};
    Error error;
    view_html(report, &(ViewOptions){0}, &page);
    bool shown = browser_show(text_str(&page), &error);
    text_close(&page);
    return shown ? EXIT_ANSWERED : cli_fail(&error);
}

// The note tells a CI log why the step failed, when the report went to a file.
int report_check_kinds(const Report *report, const ReportOptions *options) {
    uint32_t kinds = options->fail_on;
    int status = EXIT_ANSWERED;
    vec_each (cause, &report->causes)
        if (kinds & 1U << cause->diagnosis->kind) {
            cli_note("--fail-on %s: %s", cause_kind_name(cause->diagnosis->kind), cause->title);
            status = EXIT_FOUND;
        }
    // What is missing could hold a cause, or be the only reason for one.
    for (const Run *run = report->found->runs;
         kinds && run < report->found->runs + report->found->run_count; run++)
        if (run->partial) {
            cli_note("--fail-on cannot decide: %s is incomplete (%s)", run->name, run->partial);
            status = EXIT_BAD_INPUT;
        }
    if (kinds && options->missing) {
        cli_note("--fail-on cannot decide: %s", options->missing);
        status = EXIT_BAD_INPUT;
    }
    return status;
}

static int write_report(const Report *report, const ReportOptions *options) {
    const ReportFormat *format = choose_format(options);
    bool is_page = format == &formats[FORMAT_HTML];
    if (is_page && options->open && !options->output)
        format = &formats[FORMAT_TEXT];
    int status = write_format(report, options, format);
    if (status == EXIT_ANSWERED && options->open) {
        if (is_page && options->output)
            browser_open(options->output);
        else
            status = open_page(report);
    }
    return status == EXIT_ANSWERED ? report_check_kinds(report, options) : status;
}

ExplainOptions report_explain_options(const ReportOptions *options) {
    const ReportFormat *format = choose_format(options);
    ExplainOptions explain = options->explain;
    explain.detailed =
        options->open || format == &formats[FORMAT_HTML] || format == &formats[FORMAT_TRACE];
    return explain;
}

int report_write(const Explanation *explanation, const ReportOptions *options) {
    Report report;
    report_init(&report, explanation, options->headlines);
    if (options->alignments)
        report_align(&report, options->alignments);
    int status = write_report(&report, options);
    report_close(&report);
    return status;
}

int report_explain(Run *runs, size_t count, const ReportOptions *options) {
    ExplainOptions explain_options = report_explain_options(options);
    Explanation explanation;
    Error error;
    if (!explain(runs, count, &explain_options, &explanation, &error))
        return cli_fail(&error);
    int status = report_write(&explanation, options);
    explanation_close(&explanation);
    return status;
}
