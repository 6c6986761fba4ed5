#include "bzwhy/record/prediction.h"
#include "cli.h"
#include "json_output.h"

static const char HELP[] =
    "Usage: bzwhy predict [--rev REV] [--format text|json|markdown] BAZEL_ARGS...\n"
    "\n"
    "Says what `bazel BAZEL_ARGS...` would run again because of edited sources, its options, the\n"
    "environment, the compiler or a lost output base; how long that would take; and a command "
    "that\n"
    "avoids it, if there is one. Nothing is built or analysed, so an edit to a BUILD, .bzl or "
    "module\n"
    "file is not priced, but named with the targets that it may reach.\n"
    "\n"
    "  --rev REV     as if that commit were checked out, or pulled\n"
    "  --rev A..B    what B changed since it parted from A, with all else built: a pull request\n"
    "  --against NAME  on a fresh machine, with the results of the builds published as NAME\n"
    "\n"
    "  bzwhy predict run -c opt //app\n"
    "  bzwhy predict --rev origin/main test //...\n";

static int print_view(const PredictionReport *prediction,
                      void (*view)(const PredictionReport *, Text *)) {
    Text text = {0};
    view(prediction, &text);
    return cli_print_and_close(&text);
}

static json_t *json_of_file(const PredictionFile *file) {
    const FileCommits *commits = &file->commits;
    json_t *commit = commits->count ? json_pack("{so so so}", "id", json_output_text(commits->id),
                                                "author", json_output_text(commits->author),
                                                "subject", json_output_text(commits->subject))
                                    : json_null();
    return json_pack("{so sI sf sI so}", "path", json_output_text(file->path), "spawns",
                     (json_int_t)file->cost.spawns, "seconds", (double)file->cost.millis / 1000,
                     "commits", (json_int_t)commits->count, "commit", commit);
}

static json_t *json_of_unpriced(const PredictionNote *note) {
    json_t *unpriced = json_output_cause(cause_kind_name(note->kind), note->text, note->cost);
    json_t *targets = json_array();
    vec_each (target, &note->targets)
        json_array_append_new(targets, json_output_text(*target));
    json_object_set_new(unpriced, "subject", json_output_text(note->subject));
    json_object_set_new(unpriced, "targets", targets);
    return unpriced;
}

static int print_json(const PredictionReport *report) {
    json_t *reasons = json_array(), *files = json_array();
    json_t *notes = json_array(), *unpriced = json_array();
    vec_each (row, &report->rows)
        json_array_append_new(reasons,
                              json_output_cause(cause_kind_name(row->kind), row->title, row->cost));
    vec_each (file, &report->files)
        json_array_append_new(files, json_of_file(file));
    vec_each (note, &report->notes) {
        json_array_append_new(notes, json_output_text(note->text));
        if (note->is_unpriced)
            json_array_append_new(unpriced, json_of_unpriced(note));
    }
    // clang-format off
    return json_output_print(json_pack("{si sI sI sI sI sf sf sf sf sI sb so so so so sb so}",
        "schema", 1,
        "actions", (json_int_t)report->actions,
        "certain", (json_int_t)report->certain.spawns,
        "likely", (json_int_t)report->likely.spawns,
        "rerun", (json_int_t)report->rerun.spawns,
        "likely_seconds", (double)report->likely.millis / 1000,
        "seconds", (double)report->rerun.millis / 1000,
        "wall_seconds", (double)report->wall_millis / 1000,
        "most_wall_seconds", (double)report->most_wall_millis / 1000,
        "cores", (json_int_t)report->cores,
        "priced", json_array_size(unpriced) == 0,
        "reasons", reasons,
        "files", files,
        "unpriced", unpriced,
        "instead", json_output_text(report->instead),
        "may_hit_cache", report->may_hit_cache,
        "notes", notes));
    // clang-format on
}

// Takes "--NAME=VALUE" or "--NAME VALUE" at `*index`. A missing value is empty.
static bool take_option(char **argv, int *index, const char *name, const char **value) {
    Str word = str(argv[*index]);
    if (!str_skip(&word, name) || (word.size && !str_skip(&word, "=")))
        return false;
    *value = strchr(argv[*index], '=') || !argv[*index + 1] ? word.data : argv[++*index];
    return true;
}

static int print(const PredictionReport *report, Str format) {
    if (str_is(format, "json"))
        return print_json(report);
    return print_view(report, str_is(format, "text") ? view_prediction : view_prediction_markdown);
}

static int run(int argc, char **argv) {
    if (argc == 2 && str_is_one_of(str(argv[1]), "--help -h"))
        return cli_print(str(HELP));
    // Bazel's startup options look like ours, so getopt cannot sort them. No command that builds
    // has a --format or a --rev, so they are ours wherever they stand.
    Strings arguments = {0};
    const char *format = "text", *revision = NULL, *against = NULL;
    for (int i = 1, ours = true; i < argc; i++) {
        ours &= strcmp(argv[i], "--") != 0;
        if (ours && (take_option(argv, &i, "--format", &format) ||
                     take_option(argv, &i, "--rev", &revision) ||
                     take_option(argv, &i, "--against", &against)))
            continue;
        if (arguments.count || strcmp(argv[i], "bazel") != 0)
            vec_push(&arguments, argv[i]);
    }
    PredictionReport report = {0};
    Error error;
    int status;
    if (!str_is_one_of(str(format), "text json markdown"))
        status = cli_usage_error("predict", "--format is text, json or markdown");
    else if (revision && !*revision)
        status = cli_usage_error("predict", "--rev needs a commit, or a range such as main..HEAD");
    else if (!prediction_for_command(arguments.items, arguments.count, revision, against, &report,
                                     &error))
        status = cli_fail(&error);
    else
        status = print(&report, str(format));
    prediction_report_close(&report);
    vec_close(&arguments);
    return status;
}

const Command command_predict = {"predict", "say what a Bazel command would re-run", run};
