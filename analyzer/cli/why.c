// `bzwhy BEFORE AFTER`: the command that has no name.
#include "against.h"
#include "operands.h"
#include "progress.h"
#include "report.h"

enum { OPTION_VERSION = REPORT_OPTION_END, OPTION_CACHE, OPTION_AGAINST };

static const char usage[] =
    "bzwhy tells you why Bazel ran actions again, what that cost, and how to stop it.\n"
    "\n"
    "Usage: bzwhy [OPTIONS] [OUTPUT_BASE | CONTAINER:] [@N]\n"
    "       bzwhy [OPTIONS] [OLDER...] BEFORE AFTER\n"
    "       bzwhy COMMAND [--help]\n"
    "\n"
    "Alone, it explains this workspace's last build, from what Bazel left in its output base.\n"
    "@1 is the latest command, @2 the one before. For exact answers, record builds with\n"
    "`bzwhy bazel ARGS...`, or all of them with `bzwhy init`.\n"
    "\n"
    "BEFORE and AFTER are execution logs in any format, compressed or not; - is standard input.\n"
    "A log holds only what ran, so add OLDER logs, back to a full build, if BEFORE was small.\n"
    "An operand may also be @N, an action cache, a disk cache, build events, an --explain file, "
    "an\n"
    "action key, or a directory of one build's files. A disk cache alone explains its latest "
    "build.\n"
    "CONTAINER:/path reads from a Docker container.\n"
    "\n"
    "To get a log, add this to `bazel build`, `run` or `test`:\n"
    "  Bazel 7.4 and later   --execution_log_compact_file=/tmp/before.log\n"
    "  Bazel 7.1 to 7.3      --experimental_execution_log_compact_file=/tmp/before.log\n"
    "  Bazel 4 to 7.0        --execution_log_binary_file=/tmp/before.log\n"
    "  older                 --experimental_execution_log_file=/tmp/before.log\n"
    "\n"
    "Options:\n";

static const char own_options[] =
    "  --against NAME      compare one build with those published under NAME, such as ci\n"
    "  --cache DIR         a --disk_cache or store in which to look up keys and outputs\n"
    "  --version\n";

static int print_help(void) {
    Text help = {0};
    text_printf(&help, "%s%s%s\nCommands:\n", usage, report_options_help, own_options);
    for (const Command *const *command = cli_commands; *command; command++)
        text_printf(&help, "  %-9s %s\n", (*command)->name, (*command)->summary);
    text_add(
        &help,
        str("\nExit status: 0 answered, 1 a --fail-on kind was found, 2 bad usage or input.\n"));
    return cli_print_and_close(&help);
}

static int explain_operands(EvidenceRequest request, ReportOptions *options) {
    Operands operands;
    ProgressMeter meter;
    Error error;
    progress_start(&meter);
    request.progress = &meter.progress;
    bool ok = operands_open(
        &operands, request,
        options->explain.show_secrets ? USE_TO_EXPLAIN_WITH_SECRETS : USE_TO_EXPLAIN, &error);
    progress_stop(&meter);
    int status = ok ? against_report_if_better(&operands, options) : cli_fail(&error);
    if (status < 0) {
        ReportOptions informed = *options;
        operands_inform(&operands, &informed.explain);
        operands_note_choice(&operands);
        informed.headlines = &operands.history.headlines;
        informed.missing = operands_missing(&operands);
        status = report_explain(operands.runs, operands.count, &informed);
    }
    operands_close(&operands);
    return status;
}

int cli_why(int argc, char **argv) {
    static const struct option known[] = {
        REPORT_LONG_OPTIONS,
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, OPTION_VERSION},
        {"against", required_argument, NULL, OPTION_AGAINST},
        {"cache", required_argument, NULL, OPTION_CACHE},
        {0},
    };
    ReportOptions options = {0};
    EvidenceRequest request = {0};
    const char *against = NULL;
    for (int option;
         (option = getopt_long(argc, argv, ":h" REPORT_SHORT_OPTIONS, known, NULL)) != -1;) {
        if (option == 'h')
            return print_help();
        if (option == OPTION_VERSION)
            return cli_print(str("bzwhy " BZWHY_VERSION "\n"));
        if (option == OPTION_CACHE || option == OPTION_AGAINST) {
            *(option == OPTION_CACHE ? &request.cache : &against) = optarg;
            continue;
        }
        int status = report_take_option(&options, "", option, argv);
        if (status)
            return status;
    }
    request.operands = (const char *const *)argv + optind;
    request.count = argc - optind;
    if (against && request.count > 1)
        return cli_usage_error("", "--against takes one build at most");
    return against ? against_report(against, argv[optind], &options)
                   : explain_operands(request, &options);
}
