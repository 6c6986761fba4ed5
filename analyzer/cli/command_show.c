#include "bzwhy/mask.h"
#include "bzwhy/read.h"
#include "progress.h"
#include "report.h"

static const char help[] =
    "Usage: bzwhy show [OPTIONS] FILE\n"
    "\n"
    "Summarises one execution log: its hit rate, and its slowest mnemonics and actions.\n"
    "\n"
    "  --target PATTERN  print the actions of a label or an output path in full\n"
    "  --all             list every mnemonic and action\n"
    "  --show-secrets    do not mask tokens and passwords\n";

static int show_run(Run *run, const ReportOptions *options) {
    Secrets secrets;
    secrets_init(&secrets);
    if (!options->explain.show_secrets)
        mask_runs(run, 1, &secrets);
    secrets_close(&secrets);

    const char *target = options->explain.target;
    ViewOptions view = report_view_options(options->all);
    Text out = {0};
    if (!target)
        view_run(run, &view, &out);
    else if (view_spawns(run, target, &view, &out) == 0)
        cli_note("no action in %s matches %s: it was up to date, or not part of that build",
                 run->name, target);
    int status = out.size ? cli_print(text_str(&out)) : EXIT_BAD_INPUT;
    text_close(&out);
    return status;
}

static int show_file(const char *path, const ReportOptions *options) {
    Pool pool;
    Run run;
    ProgressMeter meter;
    Error error;
    pool_init(&pool);
    run_init(&run, &pool, path);
    progress_start(&meter);
    bool ok = read_run(path, &run, &meter.progress, &error);
    progress_stop(&meter);
    int status = ok ? show_run(&run, options) : cli_fail(&error);
    run_close(&run);
    pool_close(&pool);
    return status;
}

static int run_show(int argc, char **argv) {
    static const struct option known[] = {
        {"target", required_argument, NULL, REPORT_TARGET},
        {"all", no_argument, NULL, REPORT_ALL},
        {"show-secrets", no_argument, NULL, REPORT_SHOW_SECRETS},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    ReportOptions options = {0};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(help));
        int status = report_take_option(&options, "show", option, argv);
        if (status)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("show", "give one file");
    return show_file(argv[optind], &options);
}

const Command command_show = {"show", "what one log holds", run_show};
