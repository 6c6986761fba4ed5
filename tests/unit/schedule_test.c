#include "bzwhy/graph/schedule.h"

#include "support/builder.h"
#include "support/support.h"

enum { EPOCH = 1000000, ACTIONS = 60 };

static void add(Story *story, int64_t start, SpawnText text) {
    story_add(story, 0, text)->start_millis = start ? EPOCH + start : 0;
}

TEST(the_chain_passes_through_symlinks_and_skips_cache_hits) {
    Story story;
    story_init(&story, 1);
    add(&story, 1, (SpawnText){.outputs = BIN "a=1", .millis = 30});
    add(&story, 1, (SpawnText){.outputs = BIN "alone=2", .millis = 45});
    add(&story, 40,
        (SpawnText){.inputs = BIN "a=1", .outputs = BIN "b=3", .millis = 99, .cache_hit = true});
    add(&story, 140, (SpawnText){.inputs = BIN "link=3", .outputs = BIN "c=4", .millis = 20});
    vec_push(&story.runs[0].symlinks, (Symlink){pool_intern(&story.pool, str(BIN "link")),
                                                pool_intern(&story.pool, str(BIN "b"))});
    Schedule schedule = story_explain(&story)->found->schedule;
    assert_int_equal(schedule.chain.count, 2);
    assert_int_equal(schedule.chain.items[0], 0);
    assert_int_equal(schedule.chain.items[1], 3);
    assert_int_equal(schedule.chain_millis, 50);
    assert_int_equal(schedule.millis, 159);
    story_close(&story);
}

TEST(a_cycle_ends_and_an_action_without_a_start_has_no_lane) {
    Story story;
    story_init(&story, 1);
    add(&story, 1, (SpawnText){.inputs = BIN "b=2", .outputs = BIN "a=1", .millis = 5});
    add(&story, 0, (SpawnText){.inputs = BIN "a=1", .outputs = BIN "b=2", .millis = 7});
    Schedule schedule = story_explain(&story)->found->schedule;
    assert_int_equal(schedule.chain_millis, 12);
    assert_int_equal(schedule.lanes, 1);
    assert_int_equal(schedule.lane_by_action.items[1], 0);
    story_close(&story);
}

// Returns the time of the longest chain.
static int64_t add_random_build(Story *story, uint64_t *seed) {
    int64_t leads[ACTIONS], longest = 0;
    for (uint32_t i = 0; i < ACTIONS; i++) {
        uint32_t a = support_random(seed, i + 1), b = support_random(seed, i + 1);
        int64_t millis = 1 + support_random(seed, 200);
        leads[i] = 0;
        leads[i] = millis + (leads[a] > leads[b] ? leads[a] : leads[b]);
        longest = leads[i] > longest ? leads[i] : longest;
        add(story, 1 + support_random(seed, 150),
            (SpawnText){.inputs = arena_printf(&story->arena, "%s%u=1|%s%u=1", a < i ? BIN : "", a,
                                               b < i ? BIN : "", b),
                        .outputs = arena_printf(&story->arena, BIN "%u=1", i),
                        .millis = millis});
    }
    return longest;
}

TEST(random_builds_get_the_fewest_lanes_and_the_longest_chain) {
    for (uint64_t round = 1; round <= 20; round++) {
        Story story;
        story_init(&story, 1);
        int64_t longest = add_random_build(&story, &(uint64_t){round});
        Schedule schedule = story_explain(&story)->found->schedule;
        assert_int_equal(schedule.chain_millis, longest);

        const Spawn *spawns = story.runs[0].spawns.items;
        const uint32_t *lanes = schedule.lane_by_action.items;
        uint32_t busiest = 0;
        for (uint32_t i = 0; i < ACTIONS; i++) {
            uint32_t running = 0;
            for (uint32_t j = 0; j < ACTIONS; j++) {
                int64_t since = spawns[i].start_millis - spawns[j].start_millis;
                bool overlaps = since >= 0 && since < spawns[j].millis;
                assert_true(i == j || !overlaps || lanes[i] != lanes[j]);
                running += overlaps;
            }
            busiest = running > busiest ? running : busiest;
        }
        assert_int_equal(schedule.lanes, busiest);
        story_close(&story);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chain_passes_through_symlinks_and_skips_cache_hits),
        cmocka_unit_test(a_cycle_ends_and_an_action_without_a_start_has_no_lane),
        cmocka_unit_test(random_builds_get_the_fewest_lanes_and_the_longest_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
