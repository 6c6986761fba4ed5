#include "bzwhy/base/utf8.h"
#include "bzwhy/record/hook.h"
#include "cli.h"

static const char HELP[] =
    "Usage: bzwhy init [--undo]\n"
    "\n"
    "Records every build of this workspace, an IDE's too, by adding the script tools/bazel, which\n"
    "Bazelisk and Bazel's packaged launchers run in place of Bazel. A shell script that is there\n"
    "already gains a few lines instead. You can commit either: for people without bzwhy, nothing\n"
    "changes.\n"
    "\n"
    "  --undo    take out what was added, and keep your own edits\n";

static void add_line(Text *text, const char *before, const char *subject, const char *after) {
    text_add(text, str(before));
    utf8_add_printable(text, str(subject));
    text_printf(text, "%s\n", after);
}

static void describe_install(Text *text, const HookResult *result) {
    if (result->change == HOOK_UNCHANGED)
        add_line(text, "", result->path, " is already in place.");
    else if (result->change == HOOK_WHOLE_FILE)
        add_line(text, "Wrote ", result->path, ".");
    else
        add_line(text, "Edited ", result->path, ", which now starts Bazel through bzwhy.");
    if (result->unused)
        add_line(text, "", result->unused,
                 ", so plain `bazel` will not be recorded.\n"
                 "Install Bazelisk as `bazel`, or use: alias bazel='bzwhy bazel'");
    else
        text_add(text, str("Builds here are now recorded. After one, run `bzwhy`.\n"));
}

static void describe_removal(Text *text, const HookResult *result) {
    static const char *const openings[] = {[HOOK_WHOLE_FILE] = "Removed ",
                                           [HOOK_SOME_LINES] = "Took bzwhy out of ",
                                           [HOOK_RESTORED] = "Restored your own "};
    if (result->change == HOOK_UNCHANGED)
        add_line(text, "Nothing to undo: bzwhy did not write ", result->path, ".");
    else
        add_line(text, openings[result->change], result->path, ". History is kept.");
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
