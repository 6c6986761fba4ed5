// The options and output of every command that ends in a report.
#ifndef BZWHY_CLI_REPORT_H
#define BZWHY_CLI_REPORT_H

#include "bzwhy/cause/explain.h"
#include "bzwhy/viewer/team.h"
#include "cli.h"

// Zeroed, it means a text report on standard output.
typedef struct {
    ExplainOptions explain;
    const Headlines *headlines;   // of a history, or NULL
    const Alignments *alignments; // with another machine's builds, or NULL
    bool all, open;
    const struct ReportFormat *format;
    const char *output;
    uint32_t fail_on;    // a bit for each CauseKind
    const char *missing; // why the Runs are not all that was asked about, or NULL
} ReportOptions;

// A command numbers its own long options from REPORT_OPTION_END.
enum {
    REPORT_FORMAT = 256,
    REPORT_OPEN,
    REPORT_TARGET,
    REPORT_ALL,
    REPORT_FAIL_ON,
    REPORT_SHOW_SECRETS,
    REPORT_OPTION_END
};

#define REPORT_SHORT_OPTIONS "o:"
// clang-format off
#define REPORT_LONG_OPTIONS                                                                        \
    {"format", required_argument, NULL, REPORT_FORMAT},                                            \
    {"output", required_argument, NULL, 'o'},                                                      \
    {"open", no_argument, NULL, REPORT_OPEN},                                                      \
    {"target", required_argument, NULL, REPORT_TARGET},                                            \
    {"all", no_argument, NULL, REPORT_ALL},                                                        \
    {"fail-on", required_argument, NULL, REPORT_FAIL_ON},                                          \
    {"show-secrets", no_argument, NULL, REPORT_SHOW_SECRETS}
// clang-format on

extern const char report_options_help[];

// Takes a result of getopt_long that is not the command's own. Returns 0, or the exit status
// after saying what is wrong.
int report_take_option(ReportOptions *options, const char *command, int option, char **argv);

// Explains the last of `runs` and writes the report. Returns the exit status.
int report_explain(Run *runs, size_t count, const ReportOptions *options);

// With the detail that the chosen format needs.
ExplainOptions report_explain_options(const ReportOptions *options);

// For a report that is already made. Returns the exit status.
int report_write(const Explanation *explanation, const ReportOptions *options);

// The exit status that --fail-on gives.
int report_check_kinds(const Report *report, const ReportOptions *options);

// What suits standard output.
ViewOptions report_view_options(bool all);

#endif
