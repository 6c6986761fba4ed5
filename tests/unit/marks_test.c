#include "bzwhy/base/memory.h"
#include "serve/marks.h"
#include "support/support.h"

#define HOUR (INT64_C(60) * 60 * 1000)
#define DAY (24 * HOUR)

// One hit every ten minutes, for three years.
static UsageMark mark_steadily(UsageMarks *marks) {
    UsageMark now = {0};
    while (now.time < 1095 * DAY) {
        now.time += HOUR / 6;
        now.hits++;
        marks_add(marks, now);
    }
    return now;
}

TEST(a_period_is_widened_by_one_span_at_most) {
    const struct {
        int64_t ago, span;
    } periods[] = {{HOUR / 2, HOUR}, {DAY, HOUR}, {7 * DAY + 1, DAY}, {365 * DAY, 30 * DAY}};
    UsageMarks marks = {0};
    UsageMark now = mark_steadily(&marks);
    for (size_t i = 0; i < COUNT_OF(periods); i++)
        assert_in_range(marks_since(&marks, now, now.time - periods[i].ago).hits,
                        periods[i].ago * 6 / HOUR,
                        (periods[i].ago + periods[i].span) * 6 / HOUR + 1);
    assert_int_equal(marks_since(&marks, now, 0).hits, now.hits);
    assert_in_range(marks.count, 100, 200);
    vec_close(&marks);
}

TEST(idle_time_is_not_marked) {
    UsageMarks marks = {0};
    marks_add(&marks, (UsageMark){DAY, .misses = 3});
    UsageMark now = {DAY + HOUR / 2, .misses = 3};
    marks_add(&marks, now);
    assert_int_equal(marks_since(&marks, now, DAY + 1).misses, 0);
    assert_int_equal(marks_since(&marks, now, DAY).misses, 3);
    vec_close(&marks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_period_is_widened_by_one_span_at_most),
        cmocka_unit_test(idle_time_is_not_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
