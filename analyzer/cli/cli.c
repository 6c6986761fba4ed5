#include "cli.h"

#include <stdlib.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/getenv.h"
#include "bzwhy/base/utf8.h"

void cli_note(const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);

    Text line = {0};
    text_add(&line, str("bzwhy: "));
    utf8_add_printable(&line, text_str(&message));
    text_add_char(&line, '\n');
    files_write_all(STDERR_FILENO, line.data, line.size);
    text_close(&line);
    text_close(&message);
}

int cli_fail(const Error *error) {
    cli_note("%s", error->message);
    return EXIT_BAD_INPUT;
}

int cli_usage_error(const char *command, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    cli_note("%s; see `bzwhy %s%s--help`", message.data, command, *command ? " " : "");
    text_close(&message);
    return EXIT_BAD_INPUT;
}

int cli_option_error(const char *command, int result, char **argv) {
    Str option = str(argv[optind - 1]);
    // Only the name: a mistyped option's value may be a secret.
    option = str_cut(&option, '=');
    if (result == ':')
        return cli_usage_error(command, "%.*s needs a value", STR_ARG(option));
    if (!str_starts(option, "--"))
        return cli_usage_error(command, "unknown option -%c", optopt);
    return cli_usage_error(command, "unknown option %.*s", STR_ARG(option));
}

int cli_print(Str text) {
    if (files_write_all(STDOUT_FILENO, text.data, text.size))
        return EXIT_ANSWERED;
    Error error;
    error_errno(&error, "cannot write to standard output");
    return cli_fail(&error);
}

int cli_print_and_close(Text *text) {
    int status = cli_print(text_str(text));
    text_close(text);
    return status;
}

bool cli_wants_colour(int fd) {
    return isatty(fd) && !getenv_or("NO_COLOR", NULL) && !strings_equal(getenv("TERM"), "dumb");
}
