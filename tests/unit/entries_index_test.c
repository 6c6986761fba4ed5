#include "read/entries_index.h"

#include "bzwhy/base/memory.h"
#include "support/support.h"

// Each action is {output, start, end}, with times in seconds.
static size_t latest_build(const int (*actions)[3], size_t count) {
    EntriesIndex index = {0};
    uint32_t latest[8] = {0};
    for (uint32_t i = 0; i < count; i++) {
        vec_push(&index.results, (Stored){.start = actions[i][1] * INT64_C(1000),
                                          .end = actions[i][2] * INT64_C(1000),
                                          .same_paths = latest[actions[i][0]]});
        latest[actions[i][0]] = i + 1;
    }
    size_t first = entries_index_latest_build(&index);
    entries_index_close(&index);
    return first;
}

TEST(a_long_action_is_no_pause) {
    const int actions[][3] = {{0, 0, 900}, {1, 1, 2}, {2, 901, 902}};
    assert_int_equal(latest_build(actions, COUNT_OF(actions)), 0);
}

TEST(a_long_pause_starts_a_build) {
    const int actions[][3] = {{0, 0, 1}, {0, 5, 6}, {1, 900, 901}, {2, 902, 903}};
    assert_int_equal(latest_build(actions, COUNT_OF(actions)), 2);
}

TEST(an_output_built_twice_splits_at_the_longest_pause_between) {
    const int actions[][3] = {{0, 0, 1},   {1, 30, 31}, {2, 31, 32}, {3, 33, 34},
                              {1, 40, 41}, {2, 41, 42}, {4, 60, 61}};
    assert_int_equal(latest_build(actions, COUNT_OF(actions)), 4);
}

TEST(the_caches_own_word_beats_a_pause) {
    EntriesIndex index = {0};
    for (int64_t i = 0; i < 4; i++)
        vec_push(&index.results,
                 (Stored){.start = i * 900000, .end = i * 900000, .build = 1 + !!i});
    assert_int_equal(entries_index_latest_build(&index), 1);
    entries_index_close(&index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_action_is_no_pause),
        cmocka_unit_test(a_long_pause_starts_a_build),
        cmocka_unit_test(an_output_built_twice_splits_at_the_longest_pause_between),
        cmocka_unit_test(the_caches_own_word_beats_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
