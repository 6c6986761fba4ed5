#include "bzwhy/base/str.h"

#include "support/support.h"

TEST(cutting_at_a_word_leaves_what_follows_it) {
    Str rest = str("a, b, ");
    assert_true(str_is(str_cut_at(&rest, ", "), "a"));
    assert_true(str_is(str_before(rest, "]"), "b, "));
    assert_true(str_is(str_cut_at(&rest, ", "), "b"));
    assert_int_equal(rest.size, 0);

    rest = str("a,b");
    assert_true(str_is(str_cut_at(&rest, ", "), "a,b"));
    assert_int_equal(rest.size, 0);
    assert_int_equal(str_cut_at(&(Str){0}, ", ").size, 0);
}

TEST(skipping_past_what_is_absent_changes_nothing) {
    Str path = str("bin/_objs/lib/a.o");
    assert_false(str_skip_past(&path, ".runfiles/"));
    assert_true(str_skip_past(&path, "_objs/"));
    assert_true(str_is(path, "lib/a.o"));
}

TEST(a_common_start_ends_at_the_first_difference_or_the_shorter) {
    const char text[] = "0123456789abcdefghij";
    for (size_t size = 0; size < strlen(text); size++) {
        char other[sizeof text];
        memcpy(other, text, sizeof text);
        other[size] = '!';
        assert_int_equal(str_common_start(str(text), str(other)), size);
        assert_int_equal(str_common_start(str(text), (Str){text, size}), size);
    }
}

TEST(a_number_is_digits_alone) {
    assert_true(str_is_number((Str){"409 Conflict", 3}));
    assert_false(str_is_number(str("")));
    assert_false(str_is_number(str("-1")));
    assert_false(str_is_number(str("1:")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_at_a_word_leaves_what_follows_it),
        cmocka_unit_test(skipping_past_what_is_absent_changes_nothing),
        cmocka_unit_test(a_common_start_ends_at_the_first_difference_or_the_shorter),
        cmocka_unit_test(a_number_is_digits_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
