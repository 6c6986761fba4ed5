#include <sys/stat.h>

#include "bzwhy/base/units.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/viewer/view_evidence.h"
#include "operands.h"
#include "progress.h"
#include "report.h"

enum { OPTION_CACHE = REPORT_OPTION_END };

static const char help[] =
    "Usage: bzwhy show [OPTIONS] FILE|DIRECTORY|KEY|@N\n"
    "\n"
    "Says what one piece of evidence holds:\n"
    "  an execution log   its hit rate, and its slowest mnemonics and actions\n"
    "  a recorded build   the same, with its options; `bzwhy history` lists them\n"
    "  build events       the Bazel version, and each option with its source\n"
    "  an action cache    its entries\n"
    "  a disk cache       its latest build\n"
    "  a cache entry      an ActionResult, Action, Command or Tree, as a file or by key\n"
    "\n"
    "  --target PATTERN  print the actions of a label or an output path in full\n"
    "  --all             list every mnemonic and action\n"
    "  --cache DIR       the --disk_cache or store that holds KEY; by default, that of\n"
    "                    `bzwhy serve`\n"
    "  --show-secrets    do not mask tokens and passwords\n";

static int print_and_close(Text *out) {
    int status = out->size ? cli_print(text_str(out)) : EXIT_BAD_INPUT;
    text_close(out);
    return status;
}

static int show_run(Run *run, const ReportOptions *options) {
    Secrets secrets;
    secrets_init(&secrets);
    if (!options->explain.show_secrets)
        mask_runs(run, 1, &secrets);
    secrets_close(&secrets);

    const char *target = options->explain.target;
    ViewOptions view = report_view_options(options->all);
    Text out = {0};
    if (target && view_spawns(run, target, &view, &out) == 0)
        cli_note("no action in %s matches %s: it was up to date, or not part of that build",
                 run->name, target);
    if (!target && !(run->lacks & LACKS_SPAWNS))
        view_run(run, &view, &out);
    if (!target && (run->build.options.known || (run->lacks & LACKS_SPAWNS)))
        view_build(run, &view, &out);
    return print_and_close(&out);
}

static int show_build(const char *operand, const ReportOptions *options) {
    Operands operands;
    ProgressMeter meter;
    Error error;
    progress_start(&meter);
    bool ok = operands_open(&operands, (EvidenceRequest){&operand, 1, NULL, &meter.progress},
                            USE_TO_SHOW, &error);
    progress_stop(&meter);
    int status = ok ? show_run(&operands.runs[operands.count - 1], options) : cli_fail(&error);
    operands_close(&operands);
    return status;
}

static int show_action_cache(const char *directory, const ReportOptions *options) {
    ActionCache cache;
    Error error;
    Text out = {0};
    ViewOptions view = report_view_options(options->all);
    bool ok = action_cache_open(&cache, directory, &error);
    if (ok)
        view_action_cache(&cache, directory, options->explain.target, &view, &out);
    action_cache_close(&cache);
    return ok ? print_and_close(&out) : cli_fail(&error);
}

static int show_entry(Entry entry, const ReportOptions *options) {
    Text out = {0};
    ViewOptions view = report_view_options(options->all);
    view_entry(entry, options->explain.show_secrets, &view, &out);
    return print_and_close(&out);
}

static int show_stored(const EntrySource *cache, Str key, const ReportOptions *options,
                       Arena *arena) {
    Entry entry = entry_load(cache, key, arena);
    if (entry.action || entry.result)
        return show_entry(entry, options);
    Text bytes = {0};
    bool found = cache->load(cache->context, ENTRY_BLOB, key, ENTRY_SIZE_LIMIT, &bytes);
    bool decoded = found && entry_decode(text_str(&bytes), &entry, arena);
    size_t size = bytes.size;
    text_close(&bytes);
    if (!found) {
        cli_note("the result for %.*s in %s is corrupt", STR_ARG(key), cache->name);
        return EXIT_BAD_INPUT;
    }
    return decoded ? show_entry(entry, options)
                   : cli_print(str(arena_printf(arena, "%.*s: the contents of a file, %s%s\n",
                                                STR_ARG(key), units_bytes(size).text,
                                                size < ENTRY_SIZE_LIMIT ? "" : " or more")));
}

static int show_key(Str key, const char *directory, const ReportOptions *options) {
    Caches caches = {0};
    EntrySource cache;
    Error error;
    bool ok = (!directory || caches_add(&caches, directory, NULL, &error)) &&
              caches_find(&caches, key, &cache, &error);
    int status = ok ? show_stored(&cache, key, options, &caches.arena) : cli_fail(&error);
    caches_close(&caches);
    return status;
}

// A pipe can be read only once, and is left for the readers of streams.
static bool decode_file(const char *path, Entry *entry, Arena *arena) {
    struct stat status;
    Text bytes = {0};
    bool decoded = stat(path, &status) == 0 && status.st_size < ENTRY_SIZE_LIMIT &&
                   files_read_plain(path, ENTRY_SIZE_LIMIT, &bytes) &&
                   entry_decode(text_str(&bytes), entry, arena);
    text_close(&bytes);
    return decoded;
}

static int show(const char *operand, const char *cache, const ReportOptions *options) {
    Str key;
    if (caches_is_key(operand, &key))
        return show_key(key, cache, options);
    Arena arena = {0};
    Entry entry = {.key = str("")};
    const char *inner = arena_printf(&arena, "%s/action_cache", operand);
    bool output_base = action_cache_detect(inner) &&
                       stat(arena_printf(&arena, "%s/execroot", operand), &(struct stat){0}) == 0;
    int status = action_cache_detect(operand)           ? show_action_cache(operand, options)
                 : output_base                          ? show_action_cache(inner, options)
                 : decode_file(operand, &entry, &arena) ? show_entry(entry, options)
                                                        : show_build(operand, options);
    arena_close(&arena);
    return status;
}

static int run_show(int argc, char **argv) {
    static const struct option known[] = {
        {"target", required_argument, NULL, REPORT_TARGET},
        {"all", no_argument, NULL, REPORT_ALL},
        {"show-secrets", no_argument, NULL, REPORT_SHOW_SECRETS},
        {"cache", required_argument, NULL, OPTION_CACHE},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    ReportOptions options = {0};
    const char *cache = NULL;
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == 'h')
            return cli_print(str(help));
        if (option == OPTION_CACHE) {
            cache = optarg;
            continue;
        }
        int status = report_take_option(&options, "show", option, argv);
        if (status)
            return status;
    }
    if (argc - optind != 1)
        return cli_usage_error("show", "give one file, directory or key");
    return show(argv[optind], cache, &options);
}

const Command command_show = {"show", "what one log, action cache or cache entry holds", run_show};
