#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/log_options.h"
#include "support/support.h"

static Surroundings surroundings(const char *rc, int version) {
    const char *root = support_path("");
    support_write(".bazelrc", str(rc));
    return (Surroundings){.directory = root, .workspace = root, .version = version};
}

// `line` is split at spaces. `expected` lists the options, then "|" and the targets.
static void check(const Surroundings *around, const char *line, const char *expected) {
    Arena arena = {0};
    Strings words = support_words(line, &arena);
    Invocation invocation;
    Error error;
    Text found = {0};
    if (invocation_parse(&invocation, around, words.items, words.count, &error)) {
        vec_each (option, &invocation.options)
            text_printf(&found, "%s ", option->text);
        text_add_char(&found, '|');
        vec_each (target, &invocation.targets)
            text_printf(&found, " %s", *target);
        assert_string_equal(found.data, expected);
    } else {
        assert_contains(error.message, expected);
    }
    text_close(&found);
    invocation_close(&invocation);
    arena_close(&arena);
}

TEST(general_lines_come_first_and_configs_expand_in_place) {
    Surroundings around = surroundings("test --t\nbuild --b --config=x --c\ncommon --a\n"
                                       "test:x --y\nbuild:x --x\nrun --r\nbuild:z --z\n",
                                       707);
    check(&around, "test --k //a", "--a --b --config=x --x --y --c --t --k | //a");
    check(&around, "--noworkspace_rc test //a", "| //a");
    check(&around, "--ignore_all_rc_files run //a", "| //a");
}

TEST(words_are_split_as_bazel_splits_them) {
    Surroundings around = surroundings("build --copt='a \\'b' --copt=\"c#d\" --e#f --g\r\n"
                                       "  # build --h \\\nbuild --i\n"
                                       "build --j \\\r\n --k=l\\ m --unknown value",
                                       707);
    check(&around, "build", "--copt=a 'b --copt=c#d --e --j --k=l m --unknown=value |");
}

TEST(values_are_told_from_targets) {
    Surroundings around = surroundings("", 707);
    check(&around, "--output_base /x build -c opt --copt -O2 --keep_going app -- -//b",
          "--compilation_mode=opt --copt=-O2 --keep_going | app -//b");
    check(&around, "build --incompatible_strict_action_env app --//my:opt //b",
          "--incompatible_strict_action_env --//my:opt | app //b");
    check(&around, "run //a first --stamp -- --second", "--stamp | //a");
}

TEST(imports_are_followed_and_loops_refused) {
    support_write("more.rc", str("build --more"));
    Surroundings around = surroundings("try-import /missing\nimport %workspace%/more.rc\n"
                                       "try-import-if-bazel-version >=9.1.0 more.rc\n"
                                       "try-import-if-bazel-version <10.0.0 more.rc\n",
                                       900);
    check(&around, "build", "--more --more |");
    around = surroundings("import /missing", 707);
    check(&around, "build", "cannot open /missing");
    around = surroundings("import .bazelrc\nimport .bazelrc", 707);
    check(&around, "build", "in a loop");
    around = surroundings("build:a --config=b\nbuild:b --config=a", 707);
    check(&around, "build --config=a", "includes itself");
}

TEST(named_rc_files_depend_on_the_version) {
    support_write("one", str("build --one"));
    support_write("two", str("build --two"));
    Surroundings around = surroundings("build --own", 24);
    around.named_rcs = "two";
    check(&around, "--bazelrc=one --bazelrc=two build", "--own --one |");
    around.version = 707;
    check(&around, "--bazelrc=.bazelrc --bazelrc one --bazelrc=/dev/null --bazelrc=two build",
          "--own --one |");
    around.version = 900;
    check(&around, "--bazelrc=one build", "--own --two --one |");
}

TEST(the_table_decides_which_options_take_a_value) {
    Surroundings around = surroundings("build:x --x", 707);
    check(&around, "test --flaky_test_attempts 3 //a", "--flaky_test_attempts=3 | //a");
    check(&around, "build --experimental_profile_include_primary_output --config=x",
          "--experimental_profile_include_primary_output --config=x --x |");
    check(&around, "build --disk_cache cache //a", "--disk_cache=cache | //a");
    around.version = 1000;
    check(&around, "build --disk_cache app", "--disk_cache | app");
}

TEST(the_systems_config_is_expanded_once) {
    Surroundings around = surroundings("build --enable_platform_specific_config --a\n"
                                       "build:linux --linux\nbuild:macos --macos",
                                       707);
    around.system = "linux";
    check(&around, "build --enable_platform_specific_config --b",
          "--enable_platform_specific_config --a --enable_platform_specific_config --linux --b |");
    check(&around, "build --noenable_platform_specific_config",
          "--enable_platform_specific_config --a --noenable_platform_specific_config |");
}

TEST(queries_that_analyse_read_build_lines) {
    Surroundings around = surroundings("build --b\ntest --t", 707);
    check(&around, "cquery //a", "--b --t | //a");
    check(&around, "aquery //a", "--b | //a");
    check(&around, "query //a", "| //a");
}

TEST(a_conditional_import_looks_at_the_patch) {
    support_write("more.rc", str("build --more"));
    Surroundings around = surroundings("try-import-if-bazel-version >=9.0.2 more.rc", 900);
    around.patch = 1;
    check(&around, "build", "|");
    around.patch = 2;
    check(&around, "build", "--more |");
}

TEST(a_project_file_adds_flags_from_bazel_9) {
    Surroundings around = surroundings("", 900);
    support_write("PROJECT.scl", str("project = {  # both\n'default_config': 'a',\n"
                                     "'configs': {'a': ['--stamp'], 'b': [\"--define=b=1\"]}}"));
    check(&around, "build //app", "--stamp | //app");
    check(&around, "build --scl_config=b //app", "--scl_config=b --define=b=1 | //app");
    check(&around, "build @other//app", "| @other//app");
    support_write("PROJECT.scl",
                  str("project = project_pb2.Project.create(buildable_units = [\n"
                      "unit.create(name = 'a', target_patterns = ['//a/...'], flags = ['--a'],\n"
                      "            is_default = True),\n"
                      "unit.create(name = 'b', flags = ['--b'], is_default = True)])"));
    check(&around, "build //a/x", "--a | //a/x");
    check(&around, "build //b", "--b | //b");
    around.version = 807;
    check(&around, "build //b", "| //b");
    support_write("PROJECT.scl", str(""));
}

TEST(an_empty_value_withdraws_a_log) {
    Surroundings around = surroundings("build --execution_log_compact_file=/a\n"
                                       "build --execution_log_json_file=%workspace%/b",
                                       707);
    const char *arguments[] = {"build", "--experimental_execution_log_compact_file="};
    for (size_t count = 1; count <= COUNT_OF(arguments); count++) {
        Invocation invocation;
        Error error;
        assert_ok(invocation_parse(&invocation, &around, arguments, count, &error), &error);
        const char *log = invocation_own_log(&invocation, &around);
        assert_true(count == 1 ? strcmp(log, "/a") == 0 : str_ends(str(log), "/b"));
        invocation_close(&invocation);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general_lines_come_first_and_configs_expand_in_place),
        cmocka_unit_test(words_are_split_as_bazel_splits_them),
        cmocka_unit_test(values_are_told_from_targets),
        cmocka_unit_test(imports_are_followed_and_loops_refused),
        cmocka_unit_test(named_rc_files_depend_on_the_version),
        cmocka_unit_test(the_table_decides_which_options_take_a_value),
        cmocka_unit_test(the_systems_config_is_expanded_once),
        cmocka_unit_test(queries_that_analyse_read_build_lines),
        cmocka_unit_test(a_conditional_import_looks_at_the_patch),
        cmocka_unit_test(a_project_file_adds_flags_from_bazel_9),
        cmocka_unit_test(an_empty_value_withdraws_a_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
