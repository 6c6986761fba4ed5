#include "bzwhy/read/server_log.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option.h"
#include "support/support.h"

#define AT(time, thread, method) "270102 10:00:" time ":I " thread " [a.Class." method "] "
#define REQUEST(time, thread, name, hidden, typed)                                                 \
    AT(time, thread, "executeCommand") "[" name ", " hidden "--client_cwd=/ws" typed "]\n"

static const char *const VERSIONS[] = {"0.24.1", "6.5.0", "7.7.1", "9.0.0"};

static Text read_sample(const char *version) {
    Text path = {0}, text = {0};
    Error error;
    text_printf(&path, "%s/server_logs/%s.log", TEST_DATA, version);
    assert_ok(files_read(path.data, SIZE_MAX, &text, &error), &error);
    text_close(&path);
    return text;
}

static void check_real_commands(const LoggedCommand *commands, const char *version) {
    const Build *first = &commands[0].build;
    assert_string_equal(first->bazel_version, version);
    assert_string_equal(first->workspace, "/ws");
    assert_string_equal(option_value(options_find(&first->options, "copt")), "-DY=\"a, b\"");
    assert_string_equal(options_find(&first->options, "jobs")->source, "/ws/rc/common.rc");
    assert_string_equal(variables_get(&first->shell, "PATH"), "/opt/bin:/usr/bin:/bin");
    assert_null(variables_get(&first->shell, "HOME"));
    assert_int_equal(first->targets.count, 2);
    assert_non_null(first->analysis_discarded);
    assert_false(commands[0].lists_all_edits);

    assert_string_equal(commands[1].build.command_line, "run //app");
    assert_int_equal(commands[1].build.server.restart, RESTART_NONE);
    assert_true(commands[2].ended && commands[2].lists_all_edits);
    assert_int_equal(commands[2].edits.count, 1);
    assert_string_equal(commands[2].edits.items[0], "math/sum.c");
    assert_int_equal(commands[2].slowest.count, 2);
    assert_contains(commands[2].slowest.items[0].message, " ");
    assert_int_equal(commands[5].build.server.restart, RESTART_SHUTDOWN);
    assert_int_equal(commands[8].build.server.restart, RESTART_NEW_OPTIONS);
}

TEST(every_release_gives_the_same_commands) {
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++) {
        Text text = read_sample(VERSIONS[i]);
        ServerLog log = {0};
        server_log_add(&log, text_str(&text));
        assert_int_equal(log.commands.count, 9);
        check_real_commands(log.commands.items, VERSIONS[i]);
        server_log_close(&log);
        text_close(&text);
    }
}

TEST(a_log_that_is_cut_anywhere_gives_only_whole_commands) {
    Text text = read_sample("7.7.1");
    ServerLog whole = {0};
    server_log_add(&whole, text_str(&text));
    for (size_t size = 0; size < text.size; size += 37) {
        ServerLog log = {0};
        server_log_add(&log, (Str){text.data, size});
        for (size_t i = 0; i < log.commands.count; i++)
            assert_true(strings_equal(log.commands.items[i].build.command_line,
                                      whole.commands.items[i].build.command_line));
        server_log_close(&log);
    }
    server_log_close(&whole);
    text_close(&text);
}

TEST(values_may_hold_separators_and_line_ends) {
    ServerLog log = {0};
    server_log_add(&log,
                   str(REQUEST("00.000", "1", "run",
                               "--rc_source=/rc, --default_override=0:build=--copt=a, --b, "
                               "--client_env=F=() {\n x, --copt=no\n}, --client_env=PATH=x, y, ",
                               ", --define=k=f(1, 2), app, --, --password, hunter2")));
    const Build *build = &log.commands.items->build;
    assert_int_equal(build->options.count, 2);
    assert_string_equal(build->options.items[0].text, "--copt=a, --b");
    assert_string_equal(variables_get(&build->shell, "PATH"), "x, y");
    assert_string_equal(build->command_line, "run '--define=k=f(1, 2)' app");
    server_log_close(&log);
}

// clang-format off
TEST(what_follows_a_damaged_command_is_not_given_to_another) {
    ServerLog log = {0};
    server_log_add(&log, str(
        REQUEST("00.000", "1", "build", "", ", //a")
        AT("01.000", "1", "executeCommand") "[build, --client_env=PATH=/bi\n"
        AT("02.000", "1", "logDiffInfo") "DiffAwareness found 1 modified for /ws: [/ws]/[a.c]\n"
        "271302 10:00:03.000:I 1 [a.Class.executeCommand] [build, --client_cwd=/ws, //b]\n"));
    assert_int_equal(log.commands.count, 1);
    assert_int_equal(log.commands.items->edits.count, 0);
    server_log_close(&log);
}

TEST(a_command_that_waits_keeps_apart_from_the_one_that_runs) {
    ServerLog log = {0};
    server_log_add(&log, str(
        REQUEST("00.000", "1", "build", "", ", //a")
        REQUEST("01.000", "2", "build", "--startup_time=20, ", ", //b")
        AT("09.000", "1", "buildComplete") "Slowest actions:\n  8,50s action 'Linking a'\n"
        AT("09.100", "2", "buildComplete") "Slowest actions:\n"));
    const LoggedCommand *commands = log.commands.items;
    assert_int_equal(commands[0].slowest.items->millis, 8500);
    assert_int_equal(commands[1].slowest.count, 0);
    Build build = {0};
    logged_command_time(&commands[1], 0, &build);
    assert_int_equal(build.wall.millis.value, 8120);
    assert_int_equal(phases_millis(&build.wall.phases, PHASE_LOCK), 8000);
    build_close(&build);
    server_log_close(&log);
}

TEST(targets_whose_outputs_changed_are_listed) {
    ServerLog log = {0};
    server_log_add(&log, str(
        REQUEST("00.000", "1", "build", "", ", //...")
        AT("01.000", "1", "getDirtyActionValues") "Accumulating dirty actions\n"
        AT("01.100", "1", "getDirtyActionValues") "2 actions' outputs changed, first few: ["
        "Data{key=Key{label=//gen:version, config=[9b]}, actionIndex=0}, "
        "Data{key=Key{label=@@zlib~//:z, config=[9b]}, actionIndex=4}]\n"));
    const Strings *targets = &log.commands.items->changed_targets;
    assert_int_equal(targets->count, 2);
    assert_string_equal(targets->items[0], "//gen:version");
    assert_string_equal(targets->items[1], "@@zlib~//:z");
    server_log_close(&log);
}
// clang-format on

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_release_gives_the_same_commands),
        cmocka_unit_test(a_log_that_is_cut_anywhere_gives_only_whole_commands),
        cmocka_unit_test(values_may_hold_separators_and_line_ends),
        cmocka_unit_test(what_follows_a_damaged_command_is_not_given_to_another),
        cmocka_unit_test(a_command_that_waits_keeps_apart_from_the_one_that_runs),
        cmocka_unit_test(targets_whose_outputs_changed_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
