// The input is a Bazel version's label and a command, a word to a line. It is predicted against a
// stored sample, which takes it through the parsers of options, target patterns and file filters.
#include "bzwhy/bazel/version.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/record/prediction.h"
#include "record/shell_marks.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void predict_call(const Call *call, const char *version) {
    History history;
    Job job = {.fd = -1};
    PredictionReport prediction;
    Error error;
    archive_init_at(&history, TEST_DATA "/history/2");
    assert_ok(archive_read_index(&history, &error), &error);
    history_refresh_timeline(&history);
    invocation_describe(&call->invocation, &job.entry.build);
    job.entry.build.bazel_version = build_keep(&job.entry.build, version);
    build_merge(&job.entry.build, &vec_last(&history.entries)->build);
    shell_marks_add(&job);
    assert_ok(prediction_for_job(call, &history, &job, &prediction, &error), &error);
    if (prediction.rerun.spawns > prediction.actions)
        abort();
    prediction_report_close(&prediction);
    job_close(&job);
    history_close(&history);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *root;
    root = root ? root : support_path("");
    Str rest = {(const char *)data, size};
    // That option could name any file on the machine.
    if (!size || str_contains(rest, "bazelrc"))
        return 0;
    Call call = {.surroundings = {.directory = root, .workspace = root}};
    const char *version = version_of_label(str_cut(&rest, '\n'), &call.arena);
    Strings words = {0};
    while (rest.size) {
        Str word = str_cut(&rest, '\n');
        vec_push(&words, arena_str(&call.arena, word));
    }
    call.arguments = words.items;
    call.count = words.count;
    Error error;
    if (call_parse(&call, &error) && invocation_builds(&call.invocation))
        predict_call(&call, version);
    call_close(&call);
    vec_close(&words);
    return 0;
}
