#include "bzwhy/bazel/startup_options.h"

#include "support/support.h"

static BuildChanges compare(const char *before, const char *after, Arena *arena) {
    Strings old = support_words(before, arena), new = support_words(after, arena);
    return startup_options_compare(&old, &new, arena);
}

TEST(order_and_volatile_options_make_no_difference) {
    Arena arena = {0};
    assert_int_equal(compare("--host_jvm_args=-a --host_jvm_args=-b --max_idle_secs=1",
                             "--host_jvm_args=-b --host_jvm_args=-a --max_idle_secs=2", &arena)
                         .count,
                     0);
    arena_close(&arena);
}

TEST(a_second_copy_is_a_change) {
    Arena arena = {0};
    BuildChanges changes =
        compare("--host_jvm_args=-a", "--host_jvm_args=-a --host_jvm_args=-a", &arena);
    assert_int_equal(changes.count, 1);
    assert_null(changes.items->before);
    arena_close(&arena);
}

TEST(a_switch_that_was_left_alone_is_no_old_value) {
    Arena arena = {0};
    BuildChanges changes = compare(
        "--nowatchfs --option_sources=", "--watchfs --option_sources=watchfs:C_C/my_Urc", &arena);
    assert_int_equal(changes.count, 1);
    assert_null(changes.items->before);
    assert_string_equal(changes.items->after, "--watchfs");
    assert_string_equal(changes.items->origin.after->source, "C:/my_rc");
    arena_close(&arena);
}

TEST(a_new_value_is_one_change) {
    Arena arena = {0};
    BuildChanges changes =
        compare("--default_system_javabase=/a", "--default_system_javabase=/b", &arena);
    assert_int_equal(changes.count, 1);
    assert_string_equal(changes.items->before, "--default_system_javabase=/a");
    assert_null(changes.items->origin.after->source);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_and_volatile_options_make_no_difference),
        cmocka_unit_test(a_second_copy_is_a_change),
        cmocka_unit_test(a_switch_that_was_left_alone_is_no_old_value),
        cmocka_unit_test(a_new_value_is_one_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
