#include "bzwhy/base/pool.h"

#include "bzwhy/base/units.h"
#include "support/support.h"

enum { COUNT = 5000 };

TEST(equal_bytes_get_one_id_however_the_table_grows) {
    Pool pool;
    pool_init(&pool);
    for (int round = 0; round < 2; round++)
        for (Id i = 1; i <= COUNT; i++)
            assert_int_equal(pool_intern(&pool, str(units_count(i).text)), i);
    assert_string_equal(pool_text(&pool, 1234), "1,234");
    assert_int_equal(pool_intern(&pool, str("")), 0);
    assert_int_equal(pool_find(&pool, str("absent")), 0);
    assert_int_not_equal(pool_intern(&pool, (Str){"1\0a", 3}), pool_find(&pool, str("1")));
    pool_close(&pool);
}

TEST(a_pool_keeps_its_strings_through_each_hand_over) {
    Pool common, own;
    pool_init(&common);
    pool_init(&own);
    Indexes ids = {0};
    for (uint64_t i = 0; i < COUNT; i++) {
        pool_intern(&common, str(units_count(i * 2).text));
        pool_intern(&own, str(units_count(i * 3).text));
        if (i % 1000 == 999)
            pool_hand_over(&own, &common, &ids);
    }
    assert_int_equal(ids.count, COUNT + 1);
    assert_int_equal(ids.items[0], 0);
    for (Id id = 1; id <= COUNT; id++) {
        assert_string_equal(pool_text(&own, id), units_count((uint64_t)(id - 1) * 3).text);
        assert_int_equal(ids.items[id], pool_find(&common, pool_str(&own, id)));
    }
    vec_close(&ids);
    pool_close(&own);
    pool_close(&common);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_bytes_get_one_id_however_the_table_grows),
        cmocka_unit_test(a_pool_keeps_its_strings_through_each_hand_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
