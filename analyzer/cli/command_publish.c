#include "bzwhy/record/publishing.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/team/abstract.h"
#include "cli.h"
#include "lone_run.h"

static const char HELP[] =
    "Usage: bzwhy publish [--as NAME] [@N | LOG...]\n"
    "\n"
    "Sends builds, without their secrets, to the bzwhy server that is this workspace's\n"
    "--remote_cache, for `bzwhy --against NAME`, `bzwhy fleet` and the server's page. It takes a\n"
    "token that may write, and prints the address of each build's report. The default is @1, the\n"
    "latest recorded build. A LOG may be a folder that also holds the build's events.\n"
    "\n"
    "  --as NAME              such as ci (default: $BZWHY_PUBLISH)\n"
    "\n"
    "  BZWHY_PUBLISH          has `bzwhy bazel` publish every build under this name\n"
    "  BZWHY_SERVER           the server's URL, if it is not the --remote_cache\n"
    "  BZWHY_MACHINE          what to call this machine (default: its host name)\n"
    "  BZWHY_PUBLISH_TIMEOUT  how long sending a build may take (default 60s)\n";

static int publish(const char *name, const char *operand) {
    LoneRun build;
    TeamServer server;
    Text link = {0};
    Error error;
    bool ok = lone_run_open(&build, operand, &error) &&
              team_server_find(build.trusted_options, &server, &build.run->arena, &error) &&
              publishing_send(name, server, build.run, &link, &error);
    text_add_char(&link, '\n');
    int status = ok ? cli_print(text_str(&link)) : cli_fail(&error);
    text_close(&link);
    lone_run_close(&build);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"as", required_argument, NULL, 'a'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *name = publishing_name();
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(HELP));
        if (option != 'a')
            return cli_option_error("publish", option, argv);
        name = optarg;
    }
    Error error;
    if (!name)
        return cli_usage_error("publish", "say under which name, as in --as ci");
    if (!abstract_check_name(name, &error))
        return cli_fail(&error);
    int status = optind == argc ? publish(name, "@1") : EXIT_ANSWERED;
    for (int i = optind; i < argc && status == EXIT_ANSWERED; i++)
        status = publish(name, argv[i]);
    return status;
}

const Command command_publish = {"publish", "share a build with the team, through the cache", run};
