#include "bzwhy/bazel/changes.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/text.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "support/support.h"

static Build build_of(const char *options) {
    Build build = {.bazel_version = "7.7.1", .options.known = true};
    Strings words = support_words(options, &build.arena);
    vec_each (word, &words)
        build_add_option(&build, option_make(*word, COMMAND_LINE_SOURCE, NULL, &build.arena));
    return build;
}

// `expected` has "BEFORE>AFTER;" for each change.
static void check(const char *before_options, const char *after_options, const char *expected) {
    Build before = build_of(before_options), after = build_of(after_options);
    BuildChanges changes = changes_of_options(&before, &after, &after.arena);
    Text found = {0};
    vec_each (change, &changes)
        text_printf(&found, "%s>%s;", change->before ? change->before : "",
                    change->after ? change->after : "");
    assert_string_equal(text_str(&found).data, expected);
    assert_int_equal(changes_no_option(&before, &after), !*expected);
    text_close(&found);
    build_close(&before);
    build_close(&after);
}

TEST(the_table_knows_values_repeats_and_old_names) {
    assert_true(flag_find(str("flaky_test_attempts"))->syntax & SYNTAX_VALUE);
    assert_false(flag_find(str("experimental_profile_include_primary_output"))->syntax &
                 SYNTAX_VALUE);
    const char *repeating[] = {"copt", "repo_env", "override_repository", "test_arg",
                               "remote_default_exec_properties"};
    for (size_t i = 0; i < COUNT_OF(repeating); i++)
        assert_true(flag_find(str(repeating[i]))->syntax & SYNTAX_REPEATS);
    assert_false(flag_find(str("compilation_mode"))->syntax & SYNTAX_REPEATS);
    assert_ptr_equal(flag_find(str("experimental_strict_action_env")),
                     flag_find(str("incompatible_strict_action_env")));
    assert_string_equal(flag_expand_letter('c'), "compilation_mode");
    assert_string_equal(flag_find(str("host_copt"))->family, "copt");
}

TEST(a_flag_newer_than_the_table_may_matter) {
    assert_null(flag_find(str("of_a_later_release"))->name);
    check("", "--of_a_later_release=1", ">--of_a_later_release=1;");
}

TEST(what_reaches_no_action_is_no_change) {
    check("--jobs=2 --color=yes", "--jobs=8 --keep_going --disk_cache=/x", "");
    check("", "--compilation_mode=fastbuild", "");
    check("--stamp", "--stamp=true", "");
    check("--experimental_strict_action_env", "--incompatible_strict_action_env=1", "");
}

TEST(the_last_of_a_single_option_counts) {
    check("--compilation_mode=dbg --compilation_mode=opt", "--compilation_mode=opt", "");
    check("--stamp", "--stamp --nostamp", "--stamp>--nostamp;");
}

TEST(each_name_of_a_keyed_option_counts) {
    check("--remote_default_exec_properties=a=1 --remote_default_exec_properties=b=1",
          "--remote_default_exec_properties=a=2 --remote_default_exec_properties=b=1",
          "--remote_default_exec_properties=a=1>--remote_default_exec_properties=a=2;");
    check("--repo_env=A=1 --repo_env=B=1", "--repo_env=B=1", "--repo_env=A=1>;");
    check("--define=a=0 --define=b=1 --define=a=1", "--define=b=1 --define=a=1", "");
}

TEST(copies_and_order_of_an_accumulating_option_count) {
    check("--copt=-g", "--copt=-g --copt=-g", ">--copt=-g;");
    check("--copt=-a --copt=-b", "--copt=-b --copt=-a", "--copt=-a>--copt=-b;");
    check("--copt=-a --linkopt=-b", "--linkopt=-b --copt=-a", "");
}

TEST(either_name_makes_the_environment_strict) {
    const char *options[] = {"", "--experimental_strict_action_env",
                             "--incompatible_strict_action_env"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Build build = build_of(options[i]);
        assert_int_equal(environment_inherits(&build, "PATH"), i == 0);
        assert_false(environment_inherits(&build, "SSH_TTY"));
        build_close(&build);
    }
}

TEST(a_windows_path_is_not_split_at_colons) {
    assert_int_equal(environment_path_separator("C:\\Windows;D:\\tools"), ';');
    assert_int_equal(environment_path_separator("C:/msys64/usr/bin"), ';');
    assert_int_equal(environment_path_separator("/usr/bin:/bin"), ':');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_knows_values_repeats_and_old_names),
        cmocka_unit_test(a_flag_newer_than_the_table_may_matter),
        cmocka_unit_test(what_reaches_no_action_is_no_change),
        cmocka_unit_test(the_last_of_a_single_option_counts),
        cmocka_unit_test(each_name_of_a_keyed_option_counts),
        cmocka_unit_test(copies_and_order_of_an_accumulating_option_count),
        cmocka_unit_test(either_name_makes_the_environment_strict),
        cmocka_unit_test(a_windows_path_is_not_split_at_colons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
