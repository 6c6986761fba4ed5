#include <inttypes.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/team/abstract.h"
#include "bzwhy/team/fleet.h"
#include "bzwhy/viewer/team.h"
#include "report.h"

enum { SERVER_MILLIS = 60000, OPTION_SINCE = REPORT_OPTION_END };
#define USUAL_SINCE_MILLIS (INT64_C(30) * 24 * 60 * 60 * 1000)

static const char HELP[] =
    "Usage: bzwhy fleet [OPTIONS] [FOLDER]\n"
    "\n"
    "Ranks what a team's builds ran needlessly, with the machines, trend and fix of each cause, "
    "and\n"
    "lists hit rates, outputs that are not reproducible, and what eviction cost. The builds are "
    "those\n"
    "published to this workspace's --remote_cache, or to $BZWHY_SERVER; see `bzwhy publish "
    "--help`.\n"
    "A FOLDER of execution logs needs no server. A folder in it names the machine of its logs.\n"
    "\n"
    "  --since DURATION    how far to look back (default 30d; all of a FOLDER)\n"
    "  --all               list every cause and row\n"
    "  --format FORMAT     text (the default), json or markdown\n"
    "  --fail-on KIND,...  exit with 1 if a cause of such a kind is found\n";

typedef struct {
    ReportOptions report;
    const char *format;
    int64_t since; // milliseconds since 1970
} Request;

static bool ask_server(int64_t since, Abstracts *abstracts, CacheUse *use, Error *error) {
    Arena *arena = &abstracts->arena;
    TeamServer server;
    if (!team_server_find(NULL, &server, arena, error))
        return false;
    Client client;
    Text reply = {0};
    client_init(&client, server, SERVER_MILLIS);
    const char *query = arena_printf(arena, "since=%" PRId64, since);
    bool ok =
        client_list(&client, query, abstracts, error) &&
        client_ask(&client, "GET", arena_printf(arena, "/usage?%s", query), str(""), &reply, error);
    json_t *object = json_loads(text_str(&reply).data, 0, NULL);
    *use = cache_use_read(object, arena);
    json_decref(object);
    text_close(&reply);
    client_close(&client);
    return ok;
}

static int check_kinds(const FleetReport *report, const ReportOptions *options) {
    int status = report_check_kinds(&report->report, options);
    const CacheUse *cache = &report->fleet->cache;
    if (!cache->conflicts.count || !(options->fail_on & 1U << CAUSE_NONDETERMINISTIC))
        return status;
    cli_note("--fail-on nondeterministic: uploads for one key differed in %s",
             cache->conflicts.items->path);
    return EXIT_FOUND;
}

static int write_fleet(const Fleet *fleet, const Request *request) {
    FleetReport report;
    Text out = {0};
    ViewOptions view = report_view_options(request->report.all);
    fleet_report_init(&report, fleet);
    if (strcmp(request->format, "json") == 0)
        json_text_add(&out, view_fleet_json(&report));
    else
        (strcmp(request->format, "text") == 0 ? view_fleet_text : view_fleet_markdown)(&report,
                                                                                       &view, &out);
    int status = cli_print(text_str(&out));
    status = status == EXIT_ANSWERED ? check_kinds(&report, &request->report) : status;
    text_close(&out);
    fleet_report_close(&report);
    return status;
}

static int report_on(const char *folder, const Request *request) {
    Abstracts abstracts = {0};
    CacheUse use = {0};
    Strings skipped = {0};
    Error error;
    Fleet fleet;
    bool ok = folder ? fleet_read_logs(folder, &abstracts, &skipped, &error)
                     : ask_server(request->since, &abstracts, &use, &error);
    for (size_t i = 0; ok && i < skipped.count; i++)
        cli_note("skipped: %s", skipped.items[i]);
    fleet_init(&fleet, &abstracts, request->since, use);
    int status = ok ? write_fleet(&fleet, request) : cli_fail(&error);
    fleet_close(&fleet);
    vec_close(&skipped);
    abstracts_close(&abstracts);
    return status;
}

static int run(int argc, char **argv) {
    static const struct option options[] = {{"since", required_argument, NULL, OPTION_SINCE},
                                            {"format", required_argument, NULL, REPORT_FORMAT},
                                            {"fail-on", required_argument, NULL, REPORT_FAIL_ON},
                                            {"all", no_argument, NULL, REPORT_ALL},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    Request request = {.format = "text"};
    int64_t ago = -1, now = units_now_millis();
    for (int option, status; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(HELP));
        if (option == OPTION_SINCE && !units_parse_duration(optarg, &ago))
            return cli_usage_error("fleet", "'%s' is not a time such as 12h or 7d", optarg);
        if (option == REPORT_FORMAT)
            request.format = optarg;
        else if (option != OPTION_SINCE &&
                 (status = report_take_option(&request.report, "fleet", option, argv)))
            return status;
    }
    if (!str_is_one_of(str(request.format), "text json markdown"))
        return cli_usage_error("fleet", "--format is text, json or markdown");
    if (argc - optind > 1)
        return cli_usage_error("fleet", "fleet takes one folder at most");
    const char *folder = optind < argc ? argv[optind] : NULL;
    ago = ago >= 0 ? ago : folder ? now : USUAL_SINCE_MILLIS;
    request.since = ago < now ? now - ago : 0;
    return report_on(folder, &request);
}

const Command command_fleet = {"fleet", "rank what a team's builds waste", run};
