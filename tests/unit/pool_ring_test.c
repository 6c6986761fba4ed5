#include "bzwhy/base/pool_ring.h"

#include "bzwhy/base/parallel.h"
#include "bzwhy/base/units.h"
#include "support/support.h"

enum { SEATS = 3, STRETCH = 500, TRIALS = 20 };

// Each seat has the multiples of another number, and goes on for longer than the next.
static void fill(void *context) {
    PoolSeat *seat = context;
    uint64_t number = (uint64_t)(seat - seat->ring->seats);
    for (uint64_t i = 1; i <= (SEATS - number) * 3 * STRETCH; i++) {
        pool_intern(seat->pool, str(units_count(i * (number + 2)).text));
        if (i % STRETCH == 0)
            pool_ring_pause(seat->pool);
    }
    pool_ring_leave(seat);
}

static void fill_together(Pool *common, size_t threads) {
    PoolRing ring;
    Task tasks[SEATS] = {0};
    pool_init(common);
    pool_ring_init(&ring, common, SEATS);
    for (size_t i = 1; i < SEATS; i++)
        if (i >= threads || !task_start(&tasks[i], fill, &ring.seats[i]))
            pool_ring_skip(&ring.seats[i]);
    fill(&ring.seats[0]);
    for (size_t i = 1; i < SEATS; i++) {
        if (i >= threads)
            fill(&ring.seats[i]);
        task_finish(&tasks[i]);
    }
    for (const PoolSeat *seat = ring.seats + 1; seat < ring.seats + SEATS; seat++)
        for (Id id = 0; id < seat->own.entries.count; id++)
            assert_int_equal(seat->common_ids.items[id],
                             pool_find(common, pool_str(&seat->own, id)));
    pool_ring_close(&ring);
}

TEST(the_ids_do_not_depend_on_which_thread_was_faster) {
    Pool first, again;
    fill_together(&first, SEATS);
    for (int trial = 0; trial < TRIALS; trial++) {
        fill_together(&again, SEATS);
        assert_int_equal(again.entries.count, first.entries.count);
        for (Id id = 0; id < first.entries.count; id++)
            assert_string_equal(pool_text(&again, id), pool_text(&first, id));
        pool_close(&again);
    }
    pool_close(&first);
}

TEST(nobody_waits_for_a_seat_without_a_thread) {
    Pool all, some;
    fill_together(&all, SEATS);
    for (size_t threads = 1; threads < SEATS; threads++) {
        fill_together(&some, threads);
        assert_int_equal(some.entries.count, all.entries.count);
        pool_close(&some);
    }
    pool_close(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ids_do_not_depend_on_which_thread_was_faster),
        cmocka_unit_test(nobody_waits_for_a_seat_without_a_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
