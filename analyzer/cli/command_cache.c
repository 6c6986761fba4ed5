#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/cause/misses.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/serve/serve_status.h"
#include "cache.h"

static const char help[] =
    "Looks after the store of `bzwhy serve`, whether or not the server runs.\n"
    "\n"
    "Usage: bzwhy cache status [--format json]     size, hit rate and problems\n"
    "       bzwhy cache misses [--prefix PREFIX] [--since DURATION] [REPORT OPTIONS]\n"
    "                                              why the last build missed the cache\n"
    "       bzwhy cache verify [--format json]     check every entry; remove the damaged\n"
    "       bzwhy cache purge --all | [--prefix PREFIX] [--older-than DURATION]\n"
    "                                              remove entries; age counts from last use\n"
    "       bzwhy cache import DIR [--prefix PREFIX]\n"
    "                                              copy in a Bazel --disk_cache\n"
    "       bzwhy cache token create NAME [--read-only] [--prefix PREFIX]\n"
    "       bzwhy cache token revoke NAME\n"
    "       bzwhy cache token list\n"
    "\n"
    "Each takes --dir DIR, the store (~/.cache/bzwhy/store). A PREFIX is the path of a\n"
    "--remote_cache URL. verify exits with 1 if it found damage.\n"
    "\n"
    "Report options:\n";

enum { DIR = REPORT_OPTION_END, PREFIX, SINCE, OLDER_THAN, READ_ONLY };

static const struct option known[] = {
    REPORT_LONG_OPTIONS,
    {"dir", required_argument, NULL, DIR},
    {"prefix", required_argument, NULL, PREFIX},
    {"since", required_argument, NULL, SINCE},
    {"older-than", required_argument, NULL, OLDER_THAN},
    {"read-only", no_argument, NULL, READ_ONLY},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static int show_status(const CacheArguments *arguments) {
    Error error;
    Store *store = store_open(arguments->directory, &error);
    if (!store)
        return cli_fail(&error);
    StoreStats stats;
    store_stats(store, &stats);
    store_close(store);
    Text text = {0}, address = {0};
    serve_address(arguments->directory, &address, &error);
    if (arguments->json)
        status_add_json(&text, &stats);
    else
        status_add_text(&text, &stats, arguments->directory, text_str(&address));
    text_close(&address);
    return cli_print_and_close(&text);
}

static int explain_misses(const CacheArguments *arguments) {
    int64_t now = units_now_millis(), ago = arguments->since_millis;
    MissesOptions options = {
        .directory = arguments->directory,
        .prefix = arguments->prefix,
        .since_millis = ago < 0     ? 0
                        : ago < now ? now - ago
                                    : 1,
        .explain = report_explain_options(&arguments->report),
    };
    Misses misses;
    Error error;
    if (!misses_explain(&misses, &options, &error))
        return cli_fail(&error);
    int status = report_write(&misses.explanation, &arguments->report);
    misses_close(&misses);
    return status;
}

typedef struct {
    const char *name;
    int (*run)(const CacheArguments *arguments);
    int most_operands;
    const char *options; // beside --dir
} Subcommand;

static const Subcommand subcommands[] = {
    {"status", show_status, 0, "format"},
    {"misses", explain_misses, 0,
     "prefix since format output open target all fail-on show-secrets"},
    {"verify", cache_verify, 0, "format"},
    {"purge", cache_purge, 0, "all prefix older-than format"},
    {"import", cache_import, 1, "prefix format"},
    {"token", cache_token, 2, "prefix read-only"},
};

static int print_help(void) {
    Text text = {0};
    text_printf(&text, "%s%s", help, report_options_help);
    return cli_print_and_close(&text);
}

// Returns 0, or the exit status after saying what is wrong.
static int take_option(CacheArguments *arguments, int option, char **argv) {
    if (option == SINCE || option == OLDER_THAN)
        return units_parse_duration(optarg, option == SINCE ? &arguments->since_millis
                                                            : &arguments->older_millis)
                   ? 0
                   : cli_usage_error("cache", "'%s' is not a time such as 30m or 7d", optarg);
    if (option == DIR)
        arguments->directory = optarg;
    else if (option == PREFIX)
        arguments->prefix = optarg;
    else if (option == READ_ONLY)
        arguments->read_only = true;
    else
        return report_take_option(&arguments->report, "cache", option, argv);
    return 0;
}

static const char *option_name(int option) {
    const struct option *each = known;
    while (each->name && each->val != option)
        each++;
    return each->name;
}

// An option that does not apply is refused: `purge --since 1h` must not purge everything else.
static int check_use(const Subcommand *subcommand, const CacheArguments *arguments,
                     const Strings *given, const char *format) {
    vec_each (name, given)
        if (strcmp(*name, "dir") != 0 && !str_is_one_of(str(*name), subcommand->options))
            return cli_usage_error("cache", "%s takes no --%s", subcommand->name, *name);
    if (subcommand->run != explain_misses && !str_is_one_of(str(format), "text json"))
        return cli_usage_error("cache", "%s has only the formats text and json", subcommand->name);
    if (arguments->operand_count > subcommand->most_operands)
        return cli_usage_error("cache", "too many operands for %s", subcommand->name);
    return 0;
}

static int dispatch(CacheArguments *arguments, const char *name, const Strings *given,
                    const char *format) {
    const Subcommand *subcommand = subcommands;
    while (strcmp(subcommand->name, name) != 0)
        if (++subcommand == subcommands + COUNT_OF(subcommands))
            return cli_usage_error("cache", "unknown subcommand '%s'", name);
    int status = check_use(subcommand, arguments, given, format);
    if (status)
        return status;
    Arena arena = {0};
    Error error;
    arguments->json = strcmp(format, "json") == 0;
    if (!arguments->directory)
        arguments->directory = store_default_directory(&arena, &error);
    status = arguments->directory ? subcommand->run(arguments) : cli_fail(&error);
    arena_close(&arena);
    return status;
}

static int parse_and_run(int argc, char **argv, Strings *given) {
    CacheArguments arguments = {.older_millis = -1, .since_millis = -1};
    const char *format = "text";
    for (int option;
         (option = getopt_long(argc, argv, ":h" REPORT_SHORT_OPTIONS, known, NULL)) != -1;) {
        if (option == 'h')
            return print_help();
        int status = take_option(&arguments, option, argv);
        if (status)
            return status;
        format = option == REPORT_FORMAT ? optarg : format;
        vec_push(given, option_name(option));
    }
    if (optind == argc)
        return cli_usage_error("cache", "choose status, misses, verify, purge, import or token");
    arguments.operands = argv + optind + 1;
    arguments.operand_count = argc - optind - 1;
    return dispatch(&arguments, argv[optind], given, format);
}

static int run(int argc, char **argv) {
    Strings given = {0};
    int status = parse_and_run(argc, argv, &given);
    vec_close(&given);
    return status;
}

const Command command_cache = {"cache", "inspect and maintain the cache, and explain its misses",
                               run};
