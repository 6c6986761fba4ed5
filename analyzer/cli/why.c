// `bzwhy BEFORE AFTER`: the command that has no name.
#include "bzwhy/memory.h"
#include "bzwhy/read.h"
#include "progress.h"
#include "report.h"

enum { OPTION_VERSION = REPORT_OPTION_END };

static const char usage[] =
    "bzwhy tells you why Bazel ran actions again, what that cost, and how to stop it.\n"
    "\n"
    "Usage: bzwhy [OPTIONS] [OLDER...] BEFORE AFTER\n"
    "       bzwhy COMMAND [--help]\n"
    "\n"
    "BEFORE and AFTER are execution logs in any format, compressed or not; - is standard input.\n"
    "A log holds only what ran, so add OLDER logs, back to a full build, if BEFORE was small.\n"
    "\n"
    "To get a log, add this to `bazel build`, `run` or `test`:\n"
    "  Bazel 7.4 and later   --execution_log_compact_file=/tmp/before.log\n"
    "  Bazel 7.1 to 7.3      --experimental_execution_log_compact_file=/tmp/before.log\n"
    "  Bazel 4 to 7.0        --execution_log_binary_file=/tmp/before.log\n"
    "  older                 --experimental_execution_log_file=/tmp/before.log\n"
    "\n"
    "Options:\n";

static int print_help(void) {
    Text help = {0};
    text_printf(&help, "%s%s  --version\n\nCommands:\n", usage, report_options_help);
    for (const Command *const *command = cli_commands; *command; command++)
        text_printf(&help, "  %-9s %s\n", (*command)->name, (*command)->summary);
    text_add(
        &help,
        str("\nExit status: 0 answered, 1 a --fail-on kind was found, 2 bad usage or input.\n"));
    int status = cli_print(text_str(&help));
    text_close(&help);
    return status;
}

static int explain_operands(const char *const *operands, size_t count, ReportOptions *options) {
    Pool pool;
    pool_init(&pool);
    Run *runs = memory_alloc(count, sizeof *runs);
    ProgressMeter meter;
    Error error;
    progress_start(&meter);
    bool ok = read_runs(operands, count, &pool, runs, &meter.progress, &error);
    progress_stop(&meter);
    int status = ok ? report_explain(runs, count, options) : cli_fail(&error);
    for (size_t i = 0; i < count; i++)
        run_close(&runs[i]);
    free(runs);
    pool_close(&pool);
    return status;
}

int cli_why(int argc, char **argv) {
    static const struct option known[] = {
        REPORT_LONG_OPTIONS,
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, OPTION_VERSION},
        {0},
    };
    ReportOptions options = {0};
    for (int option;
         (option = getopt_long(argc, argv, ":h" REPORT_SHORT_OPTIONS, known, NULL)) != -1;) {
        if (option == 'h')
            return print_help();
        if (option == OPTION_VERSION)
            return cli_print(str("bzwhy " BZWHY_VERSION "\n"));
        int status = report_take_option(&options, "", option, argv);
        if (status)
            return status;
    }
    if (optind == argc)
        return cli_usage_error("", "give two execution logs, the older first");
    return explain_operands((const char *const *)argv + optind, argc - optind, &options);
}
