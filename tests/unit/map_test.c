#include "bzwhy/base/map.h"

#include "support/support.h"

TEST(it_agrees_with_an_array) {
    enum { SIDE = 64 };
    static uint32_t expected[SIDE][SIDE];
    Map map = {0};
    uint64_t seed = 1;
    for (uint32_t step = 1; step < 20000; step++) {
        uint32_t high = support_random(&seed, SIDE), low = support_random(&seed, SIDE);
        assert_int_equal(map_get(&map, map_pair(high, low)), expected[high][low]);
        *map_slot(&map, map_pair(high, low)) = expected[high][low] = step;
    }
    assert_true(map.count <= SIDE * SIDE);
    map_close(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
