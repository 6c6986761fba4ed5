#include "bzwhy/base/utf8.h"
#include "bzwhy/record/hook.h"
#include "cli.h"

static const char HELP[] =
    "Usage: bzwhy init [--undo]\n"
    "\n"
    "Records every build of this workspace, an IDE's too, by adding the script tools/bazel, which\n"
    "Bazelisk and Bazel's packaged launchers run in place of Bazel. A script that is already "
    "there\n"
    "is kept as tools/bazel.wrapped, and still runs. You can commit both: for people without\n"
    "bzwhy, nothing changes.\n"
    "\n"
    "  --undo    put tools/bazel back as it was\n";

static void add_line(Text *text, const char *before, const char *subject, const char *after) {
    text_add(text, str(before));
    utf8_add_printable(text, str(subject));
    text_printf(text, "%s\n", after);
}

static void describe_install(Text *text, const HookResult *result) {
    add_line(text, result->changed ? "Wrote " : "", result->path,
             result->changed ? "." : " is already in place.");
    if (result->wrapped)
        add_line(text, "Your own wrapper is kept as ", result->wrapped, ", and still runs.");
    if (result->unused)
        add_line(text, "", result->unused,
                 ", so plain `bazel` will not be recorded.\n"
                 "Install Bazelisk as `bazel`, or use: alias bazel='bzwhy bazel'");
    else
        text_add(text, str("Builds here are now recorded. After one, run `bzwhy`.\n"));
}

static void describe_removal(Text *text, const HookResult *result) {
    if (!result->changed)
        add_line(text, "Nothing to undo: bzwhy did not write ", result->path, ".");
    else
        add_line(text, result->wrapped ? "Restored your own " : "Removed ", result->path,
                 ". History is kept.");
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"undo", no_argument, NULL, 'u'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool undo = false;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1; undo = true) {
        if (option == 'h')
            return cli_print(str(HELP));
        if (option != 'u')
            return cli_option_error("init", option, argv);
    }
    if (optind < argc)
        return cli_usage_error("init", "init takes no operand");

    Arena arena = {0};
    Text text = {0};
    HookResult result;
    Error error;
    bool ok = (undo ? hook_remove : hook_install)(&result, &arena, &error);
    if (ok)
        (undo ? describe_removal : describe_install)(&text, &result);
    int status = ok ? cli_print(text_str(&text)) : cli_fail(&error);
    text_close(&text);
    arena_close(&arena);
    return status;
}

const Command command_init = {"init", "record every build of this workspace", run};
