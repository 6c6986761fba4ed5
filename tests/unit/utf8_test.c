#include "bzwhy/base/utf8.h"

#include "support/support.h"

TEST(only_text_that_was_encoded_twice_is_decoded) {
    Text scratch = {0};
    assert_true(str_is(utf8_undouble(str("caf\xc3\x83\xc2\xa9"), &scratch), "café"));
    assert_true(str_is(utf8_undouble(str("café"), &scratch), "café"));
    assert_true(str_is(utf8_undouble(str("Ã 日本"), &scratch), "Ã 日本"));
    text_close(&scratch);
}

TEST(printable_text_cannot_drive_a_terminal) {
    Text text = {0};
    utf8_add_printable(&text, str("a\x1b[2J\n\xc2\x9b\xff\xed\xa0\x80é"));
    assert_string_equal(text.data, "a\\x1b[2J\\n\\u009b\\xff\\xed\\xa0\\x80é");
    text_truncate(&text, 0);
    utf8_add_valid(&text, str("a\xc0\x80z\xe2\x82"));
    assert_string_equal(text.data, "a\uFFFD\uFFFDz\uFFFD\uFFFD");
    text_close(&text);
}

TEST(a_prefix_ends_between_characters) {
    assert_int_equal(utf8_width(str("é日本")), 5);
    assert_true(str_is(utf8_prefix(str("é日本"), 4), "é日"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_text_that_was_encoded_twice_is_decoded),
        cmocka_unit_test(printable_text_cannot_drive_a_terminal),
        cmocka_unit_test(a_prefix_ends_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
