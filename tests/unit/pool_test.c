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

TEST(absorbing_translates_every_id) {
    Pool pool, other;
    pool_init(&pool);
    pool_init(&other);
    for (uint64_t i = 0; i < COUNT; i++) {
        pool_intern(&pool, str(units_count(i * 2).text));
        pool_intern(&other, str(units_count(i * 3).text));
    }
    Id *ids = pool_absorb(&pool, &other);
    for (Id id = 0; id < other.entries.count; id++)
        assert_int_equal(ids[id], pool_find(&pool, pool_str(&other, id)));
    assert_int_equal(ids[pool_find(&other, str("6"))], 4);
    free(ids);
    pool_close(&pool);
    pool_close(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_bytes_get_one_id_however_the_table_grows),
        cmocka_unit_test(absorbing_translates_every_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
