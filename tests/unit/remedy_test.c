// An rc line is given for an accident, and for nothing that the user chose.
#include "bzwhy/bazel/option.h"
#include "support/builder.h"
#include "support/support.h"

static Story story;

static void compile(size_t run, const char *flags) {
    story_add_compile(&story, run, "a", flags, "1", "1");
    story_add_compile(&story, run, "b", flags, "1", "1");
}

static void build(size_t run, const char *command, const char *options, const char *flags) {
    compile(run, flags);
    story_record(&story, run, command, options);
}

static void generate(size_t run, const char *script, const char *env, const char *output) {
    story_add(&story, run,
              (SpawnText){.label = "//gen",
                          .mnemonic = "Genrule",
                          .args = arena_printf(&story.arena, "/bin/bash|-c|%s", script),
                          .env = env,
                          .outputs = arena_printf(&story.arena, BIN "gen=%s", output)});
}

// `line` is the only rc line, or NULL for none.
static void expect(const char *words, const char *line) {
    const Report *report = story_explain(&story);
    assert_int_equal(report->causes.count, 1);
    assert_contains(story_tell(&story, 0), words);
    Strings lines = report->causes.items->fix.bazelrc;
    assert_string_equal(lines.count ? lines.items[lines.count - 1] : "", line ? line : "");
    assert_true(lines.count <= 1);
    story_close(&story);
}

static void two_logs(const char *before, const char *after) {
    story_init(&story, 2);
    compile(0, before);
    compile(1, after);
}

TEST(an_option_that_run_lacks_is_pinned_at_a_price) {
    story_init(&story, 2);
    build(0, "build", "--copt=-DX", "-s|-DX");
    build(1, "run", "", "-s");
    expect("stop typing it, or it will arrive twice (this costs one more rebuild):",
           "build --copt=-DX");
}

TEST(a_macro_is_not_pinned_from_logs_for_going_with_a_tuning_flag) {
    two_logs("-s|-mtune=k8|-DX", "-s");
    expect("None needed if it was a one-off", NULL);
}

TEST(a_flag_that_only_tests_had_is_not_pinned_from_logs) {
    two_logs("-s|-DX", "-s");
    story_add(&story, 0, (SpawnText){.mnemonic = "TestRunner", .outputs = BIN "test.log=1"});
    expect("-DX", NULL);
}

TEST(a_deleted_rc_line_is_not_pinned_with_a_forgotten_option) {
    story_init(&story, 2);
    build(0, "build", "build:--copt=-DA --copt=-DX", "-s|-DA|-DX");
    build(1, "run", "", "-s");
    expect("-DA", NULL);
}

TEST(a_one_off_is_not_pinned_when_it_comes_or_goes) {
    story_init(&story, 2);
    build(0, "build", "", "-s");
    build(1, "build", "--copt=-DX", "-s|-DX");
    expect("None needed for a one-off", NULL);

    story_init(&story, 3);
    build(0, "build", "", "-s");
    build(1, "build", "--copt=-O3", "-s|-O3");
    build(2, "build", "", "-s");
    expect("back to how it was", NULL);
}

TEST(logs_alone_pin_only_what_tunes_the_code) {
    two_logs("-s|-mavx2", "-s");
    expect("If every build should have it", "build --copt=-mavx2");
    two_logs("-s", "-s|-DX");
    expect("one-off", NULL);
    two_logs("-s|-DX", "-s");
    expect("left out by mistake", NULL);
    two_logs("-s", "-s|-O0");
    expect("one-off", NULL);
    two_logs("-DSLOTS=64", "-DSLOTS=4");
    expect("if you meant the new value", NULL);
}

TEST(a_debugging_aid_is_not_pinned_even_if_run_lacks_it) {
    const char *options[] = {"--copt=-g", "--@rules_go//go/config:race"},
               *flags[] = {"-g", "-race"};
    for (size_t i = 0; i < 2; i++) {
        story_init(&story, 2);
        build(0, "build", options[i], arena_printf(&story.arena, "-s|%s", flags[i]));
        build(1, "run", "", "-s");
        expect("give it to this command too", NULL);
    }
}

TEST(the_native_cpu_is_never_pinned) {
    story_init(&story, 2);
    build(0, "build", "--copt=-march=native", "-s|-march=native");
    build(1, "run", "", "-s");
    expect("other CPUs", NULL);
}

TEST(platforms_that_take_turns_get_a_cache_once) {
    for (int applied = 0; applied < 2; applied++) {
        story_init(&story, 3);
        for (size_t run = 0; run < 3; run++)
            build(run, "build",
                  arena_printf(&story.arena, "--platforms=//:%s%s", run == 1 ? "large" : "small",
                               applied ? " build:--disk_cache=/c" : ""),
                  run == 1 ? "-DSLOTS=64" : "-DSLOTS=4");
        expect("(--platforms=//:small)", applied ? NULL : "build --disk_cache=~/.cache/bazel-disk");
    }
}

TEST(an_rc_line_of_one_command_is_moved_and_not_copied) {
    story_init(&story, 2);
    build(0, "test", "test:--copt=-DX", "-s|-DX");
    build(1, "run", "", "-s");
    expect("move it to a `build` line", NULL);
}

TEST(a_variable_is_not_frozen) {
    const char *given[] = {NULL, "", "build:"};
    for (size_t i = 0; i < 3; i++) {
        story_init(&story, 2);
        for (size_t run = 0; run < 2; run++) {
            const char *variable = run ? "BUILD_NUMBER=42" : "BUILD_NUMBER=41";
            generate(run, "true", variable, "1");
            if (given[i])
                story_record(&story, run, "build",
                             arena_printf(&story.arena, "%s--action_env=%s", given[i], variable));
        }
        expect("--repo_env for a repository rule", NULL);
    }
}

static void two_shells(const char *script, const char *before, const char *after,
                       const char *output) {
    story_init(&story, 2);
    generate(0, script, before, "1");
    generate(1, script, after, output);
}

TEST(the_strict_environment_is_offered_only_where_nothing_needs_the_shell) {
    const char *strict = "build --incompatible_strict_action_env";
    two_shells("protoc a", "PATH=/bin", "PATH=/w/venv/bin:/bin", "1");
    expect("one more full build", strict);
    two_shells("sed 's/a;b/c/' \"$x y\" > o && X=1 tr a b", "PATH=/a:/bin", "PATH=/b:/bin", "1");
    expect("one more full build", strict);
    two_shells("set -e; x=\"$(protoc a)\"", "PATH=/a:/bin", "PATH=/b:/bin", "1");
    expect("runs `protoc` from the PATH", NULL);
    two_shells("true", "PATH=/a", "LD_LIBRARY_PATH=/cuda/lib|PATH=/a", "1");
    expect("one more full build", strict);
    two_shells("tools/gen.sh", "PATH=/bin", "PATH=/a:/bin", "2");
    expect("changed the result of 1 action", NULL);
    two_shells("tools/gen.sh", "PATH=/w/.venv/bin:/bin", "PATH=/w/.venv/bin:/a:/bin", "1");
    expect("anything from /w/.venv/bin", NULL);
}

TEST(the_strict_environment_is_not_offered_again) {
    two_shells("true", "PATH=/a:/bin", "PATH=/bin:/usr/bin:/usr/local/bin", "1");
    expect("paid once", NULL);
    two_shells("true", "PATH=/a:/bin", "PATH=/b:/bin", "1");
    for (size_t run = 0; run < 2; run++)
        story_record(&story, run, "build",
                     "build:--incompatible_strict_action_env build:--action_env=PATH");
    expect("through --action_env=PATH", NULL);
}

TEST(a_stamp_is_put_down_to_the_rule_or_the_option) {
    const char *options[] = {"build:--nostamp", "build:--stamp", "--stamp"};
    const char *words[] = {"a rule asks for this itself", "only releases use", "for a release"};
    for (size_t i = 0; i < 3; i++) {
        story_init(&story, 2);
        for (size_t run = 0; run < 2; run++) {
            story_add(&story, run,
                      (SpawnText){.label = "//v",
                                  .mnemonic = "Genrule",
                                  .inputs = run ? "bazel-out/stable-status.txt=2"
                                                : "bazel-out/stable-status.txt=1",
                                  .outputs = BIN "v=1"});
            story_record(&story, run, "build", options[i]);
        }
        expect(words[i], NULL);
    }
}

TEST(a_copy_of_the_toolchains_flag_is_not_called_repeated) {
    two_logs("-Wall|-MD", "-Wall|-MD|-Wall");
    expect("Compiler flag added: -Wall", NULL);
    two_logs("-Wall", "-Wall|-Wall");
    story_record(&story, 0, "build", "");
    story_record(&story, 1, "build", "--copt=-Wall");
    expect("Compiler flag added: -Wall", NULL);
}

TEST(a_run_that_only_analyses_changes_no_option) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story.runs[run].lacks = LACKS_SPAWNS | LACKS_COMMANDS | LACKS_INPUTS;
        story_record(&story, run, "build", run ? "" : "--nobuild");
    }
    story_explain(&story);
    assert_null(strstr(story_tell(&story, 0), "nobuild"));
    story_close(&story);
}

TEST(a_new_bazel_is_not_put_down_to_the_shell) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        story_add(&story, run,
                  (SpawnText){.label = "//gen",
                              .mnemonic = "Genrule",
                              .env = run ? "PATH=/bin:/usr/bin:/usr/local/bin" : "PATH=/usr/bin",
                              .inputs = run ? "external/bazel_tools/genrule-setup.sh=9"
                                            : "external/bazel_tools/genrule-setup.sh=7",
                              .outputs = BIN "gen=1"});
    expect("Bazel version changed", NULL);
}

TEST(native_code_in_a_shared_cache_is_warned_of) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        build(run, "build", "build:--copt=-march=native build:--remote_cache=http://c", "-s");
    const Report *report = story_explain(&story);
    assert_int_equal(report->warnings.count, 1);
    assert_string_equal(report->warnings.items->kind, "native_code");
    story_close(&story);
}

TEST(a_config_that_is_given_twice_is_blamed_and_not_its_lines) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        build(run, "build", "build:--config=a", run ? "-DA|-DA" : "-DA");
        for (size_t copy = 0; copy <= run; copy++)
            build_add_option(&story.runs[run].build,
                             option_make("--copt=-DA", ".bazelrc", "build:a", &story.arena));
    }
    story_record(&story, 1, "build", "--config=a");
    expect("twice: --config=a", NULL);
}

TEST(an_option_is_known_by_the_flag_that_it_turns_into) {
    const char *cases[][2] = {{"--fission=yes", "-s|-gsplit-dwarf"},
                              {"--features=asan", "-s|-fsanitize=address"}};
    for (size_t i = 0; i < 2; i++) {
        story_init(&story, 2);
        build(0, "build", "", "-s");
        build(1, "build", cases[i][0], cases[i][1]);
        expect("None needed for a one-off", NULL);
    }
}

TEST(the_pic_variant_is_no_changed_flag) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++)
        story_add(&story, run,
                  (SpawnText){.label = "//a",
                              .mnemonic = "CppCompile",
                              .args = run ? "gcc|-fPIC|-c|a.c" : "gcc|-c|a.c",
                              .inputs = "a.c=1",
                              .outputs = run ? BIN "a.pic.o=2" : BIN "a.o=1"});
    expect("Compiled a second time, with -fPIC", NULL);
}

TEST(an_option_that_always_runs_tests_is_named) {
    story_init(&story, 2);
    for (size_t run = 0; run < 2; run++) {
        story_add(&story, run,
                  (SpawnText){.label = "//t", .mnemonic = "TestRunner", .outputs = BIN "t=1"});
        story_record(&story, run, "test", "test:--cache_test_results=no");
    }
    expect("--cache_test_results=no on a `test` line", NULL);
}

TEST(what_holds_for_one_build_is_not_pinned_even_if_run_lacks_it) {
    story_init(&story, 2);
    build(0, "build", "--copt=-DBUILD_NUMBER=41", "-s|-DBUILD_NUMBER=41");
    build(1, "run", "", "-s");
    expect("give it to this command too", NULL);
}

TEST(the_shells_path_is_not_pinned_even_if_run_lacks_it) {
    story_init(&story, 2);
    generate(0, "true", "PATH=/home/a/bin:/usr/bin", "1");
    story_record(&story, 0, "build", "--noincompatible_strict_action_env");
    generate(1, "true", "PATH=/bin:/usr/bin:/usr/local/bin", "1");
    story_record(&story, 1, "run", "");
    expect("give it to this command too", NULL);
}

TEST(a_config_is_pinned_only_if_it_does_nothing_else) {
    for (int more = 0; more < 2; more++) {
        story_init(&story, 2);
        build(0, "build", "--config=a", "-s|-DA");
        build(1, "run", "", "-s");
        const char *options[] = {"--copt=-DA", "--bes_backend=grpc://ci"};
        for (int i = 0; i <= more; i++)
            build_add_option(&story.runs[0].build,
                             option_make(options[i], ".bazelrc", "build:a", &story.arena));
        expect("(--config=a)", more ? NULL : "build --config=a");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_option_that_run_lacks_is_pinned_at_a_price),
        cmocka_unit_test(a_macro_is_not_pinned_from_logs_for_going_with_a_tuning_flag),
        cmocka_unit_test(a_flag_that_only_tests_had_is_not_pinned_from_logs),
        cmocka_unit_test(a_deleted_rc_line_is_not_pinned_with_a_forgotten_option),
        cmocka_unit_test(a_one_off_is_not_pinned_when_it_comes_or_goes),
        cmocka_unit_test(logs_alone_pin_only_what_tunes_the_code),
        cmocka_unit_test(a_debugging_aid_is_not_pinned_even_if_run_lacks_it),
        cmocka_unit_test(the_native_cpu_is_never_pinned),
        cmocka_unit_test(platforms_that_take_turns_get_a_cache_once),
        cmocka_unit_test(an_rc_line_of_one_command_is_moved_and_not_copied),
        cmocka_unit_test(a_variable_is_not_frozen),
        cmocka_unit_test(the_strict_environment_is_offered_only_where_nothing_needs_the_shell),
        cmocka_unit_test(the_strict_environment_is_not_offered_again),
        cmocka_unit_test(a_stamp_is_put_down_to_the_rule_or_the_option),
        cmocka_unit_test(a_copy_of_the_toolchains_flag_is_not_called_repeated),
        cmocka_unit_test(a_run_that_only_analyses_changes_no_option),
        cmocka_unit_test(a_new_bazel_is_not_put_down_to_the_shell),
        cmocka_unit_test(native_code_in_a_shared_cache_is_warned_of),
        cmocka_unit_test(a_config_that_is_given_twice_is_blamed_and_not_its_lines),
        cmocka_unit_test(an_option_is_known_by_the_flag_that_it_turns_into),
        cmocka_unit_test(the_pic_variant_is_no_changed_flag),
        cmocka_unit_test(an_option_that_always_runs_tests_is_named),
        cmocka_unit_test(what_holds_for_one_build_is_not_pinned_even_if_run_lacks_it),
        cmocka_unit_test(the_shells_path_is_not_pinned_even_if_run_lacks_it),
        cmocka_unit_test(a_config_is_pinned_only_if_it_does_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
