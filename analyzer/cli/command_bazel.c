#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/units.h"
#include "bzwhy/record/wrapper.h"
#include "cli.h"

enum { COSTLY_MILLIS = 5000 };

static const char HELP[] =
    "Usage: bzwhy bazel ARGS...\n"
    "\n"
    "Runs Bazel with these arguments and records the build, so that plain `bzwhy` can explain it.\n"
    "The terminal, signals and exit status are Bazel's. `bzwhy init` does this for every build of\n"
    "a workspace. For Bazel's own help, run `bzwhy bazel help`.\n"
    "\n"
    "  BZWHY_BAZEL         the Bazel to run (default: bazel or bazelisk on PATH)\n"
    "  BZWHY_WARN_AFTER    warn of, and give a verdict on, rebuilds this long (default 5s), or\n"
    "                      \"never\"\n"
    "  BZWHY_HISTORY_SIZE  room for each workspace's history (default 1G)\n";

static void warn(const PredictionReport *prediction) {
    Text text = {0};
    view_prediction_warning(prediction, &text);
    // Bazel redraws its progress by erasing the last few lines, whoever wrote them.
    if (isatty(STDERR_FILENO))
        text_add(&text, str("\n\n\n"));
    files_write_all(STDERR_FILENO, text.data, text.size);
    text_close(&text);
}

static void say(const char *line) {
    cli_note("%s", line);
}

// A script that reads Bazel's output must find nothing new there.
static void unrecorded(const Error *why) {
    if (isatty(STDERR_FILENO))
        cli_note("not recording this build: %s", why->message);
}

static int64_t costly_millis(void) {
    const char *setting = getenv("BZWHY_WARN_AFTER");
    int64_t millis;
    if (setting && strcmp(setting, "never") == 0)
        return INT64_MAX;
    return setting && units_parse_duration(setting, &millis) ? millis : COSTLY_MILLIS;
}

static int run(int argc, char **argv) {
    // From tools/bazel, the user asked for Bazel's help.
    if (argc == 2 && str_is_one_of(str(argv[1]), "--help -h") && !getenv("BAZEL_REAL"))
        return cli_print(str(HELP));
    WrapperVoice voice = {costly_millis(), warn, say, say, unrecorded};
    int status = 0;
    Error error;
    if (!wrapper_run((const char *const *)argv + 1, argc - 1, &voice, &status, &error))
        return cli_fail(&error);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    // Our core dump could replace that of the program that Bazel ran.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

const Command command_bazel = {"bazel", "run Bazel and record the build", run};
