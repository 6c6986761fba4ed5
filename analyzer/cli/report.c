#include "report.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "bzwhy/memory.h"

typedef struct ReportFormat {
    const char *name;
    void (*view)(const Report *report, const ViewOptions *options, Text *out);
} ReportFormat;

static const ReportFormat formats[] = {
    {"text", view_text},
    {"json", view_json},
};

const char report_options_help[] =
    "  --target PATTERN    trace a label (//app, //app/...) or an output path to its causes\n"
    "  --all               list every cause, change and action\n"
    "  --format FORMAT     text (the default) or json\n"
    "  -o, --output FILE   write the report there\n"
    "  --fail-on KIND,...  exit with 1 if a cause of such a kind is found\n"
    "  --show-secrets      do not mask tokens and passwords\n";

static int take_format(ReportOptions *options, const char *command) {
    for (options->format = formats; options->format < formats + COUNT_OF(formats);
         options->format++)
        if (strcmp(options->format->name, optarg) == 0)
            return 0;
    return cli_usage_error(command, "unknown format '%s'", optarg);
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
    if (fd >= 0)
        close(fd);
    return ok ? EXIT_ANSWERED : cli_fail(&error);
}

int report_write(const Report *report, const ReportOptions *options) {
    ViewOptions view =
        options->output ? (ViewOptions){.all = options->all} : report_view_options(options->all);
    Text out = {0};
    (options->format ? options->format : formats)->view(report, &view, &out);
    int status =
        options->output ? write_file(options->output, text_str(&out)) : cli_print(text_str(&out));
    text_close(&out);
    vec_each (cause, &report->causes)
        if (status == EXIT_ANSWERED && (options->fail_on & 1U << cause->kind))
            status = EXIT_FOUND;
    return status;
}

int report_explain(Run *runs, size_t count, const ReportOptions *options) {
    Report report;
    Error error;
    if (!explain(runs, count, &options->explain, &report, &error))
        return cli_fail(&error);
    int status = report_write(&report, options);
    explain_close(&report);
    return status;
}
