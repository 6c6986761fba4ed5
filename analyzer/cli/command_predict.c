#include "bzwhy/record/prediction.h"
#include "cli.h"
#include "json_output.h"

static const char HELP[] =
    "Usage: bzwhy predict [--format text|json] BAZEL_ARGS...\n"
    "\n"
    "Says what `bazel BAZEL_ARGS...` would run again because of its options, the environment, the\n"
    "compiler or a lost output base; how long that took last time; and a command that avoids it.\n"
    "It works from the recorded builds alone: nothing is built or analysed, so edits to sources\n"
    "and BUILD files are not predicted.\n"
    "\n"
    "  bzwhy predict run -c opt //app\n";

static int print_text(const PredictionReport *prediction) {
    Text text = {0};
    view_prediction(prediction, &text);
    int status = cli_print(text_str(&text));
    text_close(&text);
    return status;
}

static int print_json(const PredictionReport *prediction) {
    json_t *reasons = json_array();
    json_t *notes = json_array();
    vec_each (reason, &prediction->rows)
        json_array_append_new(
            reasons, json_output_cause(cause_kind_name(reason->kind), reason->title, reason->cost));
    vec_each (note, &prediction->notes)
        json_array_append_new(notes, json_output_text(*note));
    return json_output_print(json_pack("{si sI sI sf sf so so sb so}", "schema", 1, "actions",
                                       (json_int_t)prediction->actions, "rerun",
                                       (json_int_t)prediction->rerun.spawns, "seconds",
                                       (double)prediction->rerun.millis / 1000, "wall_seconds",
                                       (double)prediction->wall_millis / 1000, "reasons", reasons,
                                       "instead", json_output_text(prediction->instead),
                                       "may_hit_cache", prediction->may_hit_cache, "notes", notes));
}

static int run(int argc, char **argv) {
    if (argc == 2 && str_is_one_of(str(argv[1]), "--help -h"))
        return cli_print(str(HELP));
    // Bazel's startup options look like ours, so getopt cannot sort them. No command that builds
    // has a --format, so it is ours wherever it stands.
    Strings arguments = {0};
    Str format = str("text");
    for (int i = 1, ours = true; i < argc; i++) {
        Str word = str(argv[i]);
        ours &= !str_is(word, "--");
        if (ours && str_skip(&word, "--format="))
            format = word;
        else if (ours && str_is(word, "--format") && i + 1 < argc)
            format = str(argv[++i]);
        else if (arguments.count || !str_is(word, "bazel"))
            vec_push(&arguments, argv[i]);
    }
    PredictionReport prediction = {0};
    Error error;
    int status;
    if (!str_is_one_of(format, "text json"))
        status = cli_usage_error("predict", "--format is text or json");
    else if (!prediction_for_command(arguments.items, arguments.count, &prediction, &error))
        status = cli_fail(&error);
    else
        status = str_is(format, "json") ? print_json(&prediction) : print_text(&prediction);
    prediction_report_close(&prediction);
    vec_close(&arguments);
    return status;
}

const Command command_predict = {"predict", "say what a Bazel command would re-run", run};
