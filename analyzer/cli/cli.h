// What the commands share. Only this folder exits, or writes to standard output and error.
#ifndef BZWHY_CLI_H
#define BZWHY_CLI_H

#include <getopt.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/str.h"
#include "bzwhy/base/text.h"

enum { EXIT_ANSWERED = 0, EXIT_FOUND = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name;
    const char *summary;               // one line in `bzwhy --help`
    int (*run)(int argc, char **argv); // argv[0] is the name; returns the exit status
} Command;

extern const Command command_bazel, command_cache, command_docker, command_fleet, command_history,
    command_hotspots, command_init, command_predict, command_publish, command_serve, command_show;

// In the order of `bzwhy --help`. Ends with NULL.
extern const Command *const cli_commands[];

// bzwhy without a command.
int cli_why(int argc, char **argv);

// One line on standard error, after "bzwhy: ", with control characters escaped.
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);

// These note the problem and return EXIT_BAD_INPUT. `command` is "" for bzwhy itself.
int cli_fail(const Error *error);
__attribute__((format(printf, 2, 3))) int cli_usage_error(const char *command, const char *format,
                                                          ...);

// For a '?' or ':' from getopt_long, whose option string must begin with ':'.
int cli_option_error(const char *command, int result, char **argv);

// Writes a result to standard output. Returns the exit status.
int cli_print(Str text);
int cli_print_and_close(Text *text);

// Whether to colour what goes to `fd`.
bool cli_wants_colour(int fd);

#endif
