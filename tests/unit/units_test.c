#include "bzwhy/base/units.h"

#include "support/support.h"

TEST(figures_read_as_people_write_them) {
    assert_string_equal(units_count(1234567).text, "1,234,567");
    assert_string_equal(units_of(1, "file").text, "1 file");
    assert_string_equal(units_of(1000, "file").text, "1,000 files");
    assert_string_equal(units_duration(40).text, "40ms");
    assert_string_equal(units_duration(2599).text, "2.5s");
    assert_string_equal(units_duration(185000).text, "3m 05s");
    assert_string_equal(units_duration(7440200).text, "2h 04m");
    assert_string_equal(units_bytes(3 << 29).text, "1.5 GiB");
    assert_string_equal(units_bytes(UINT64_MAX).text, "16.0 EiB");
}

TEST(only_whole_sensible_amounts_parse) {
    uint64_t bytes;
    int64_t millis;
    assert_true(units_parse_bytes("1.5g", &bytes));
    assert_int_equal(bytes, 3 << 29);
    assert_true(units_parse_duration("3h", &millis));
    assert_int_equal(millis, 10800000);
    assert_false(units_parse_bytes("-1G", &bytes));
    assert_false(units_parse_bytes("5 potatoes", &bytes));
    assert_false(units_parse_bytes("1e30T", &bytes));
    assert_false(units_parse_duration("", &millis));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_read_as_people_write_them),
        cmocka_unit_test(only_whole_sensible_amounts_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
