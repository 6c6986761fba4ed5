#include "bzwhy/diff/diff.h"

#include "bzwhy/base/units.h"
#include "bzwhy/graph/inputs.h"
#include "support/builder.h"
#include "support/support.h"

// More sets than are flattened at once.
enum { FILES = 40, SETS = 150 };

// One seed gives one graph. `noise` edits files, and with `reshape` it rewires sets too.
static void add_random_graph(Run *run, uint64_t seed, uint64_t noise, bool reshape) {
    for (uint32_t i = 1; i <= FILES; i++) {
        Id path = pool_intern(run->pool, str(units_of(i, "file").text));
        Id digest =
            pool_intern(run->pool, str(noise && support_random(&noise, 8) == 0 ? "new" : "old"));
        run_add_file(run, (File){path, digest, 1, false});
    }
    for (uint32_t set = 1; set <= SETS; set++) {
        uint32_t files[] = {1 + support_random(&seed, FILES), 1 + support_random(&seed, FILES)};
        uint32_t sets[] = {support_random(&seed, set), support_random(&seed, set)};
        if (reshape && support_random(&noise, 6) == 0)
            sets[1] = support_random(&noise, set);
        run_add_set(run,
                    (FileSet){.files = run_list(run, files, 2), .sets = run_list(run, sets, 2)});
        Id output = pool_intern(run->pool, str(units_of(set, "output").text));
        vec_push(&run->spawns, (Spawn){.inputs = set, .outputs = run_list(run, &output, 1)});
    }
}

static void flatten(const Run *run, uint32_t set, Id digests[FILES + 1]) {
    Inputs inputs = {.run = run};
    inputs_expand(&inputs, &set, 1);
    for (size_t i = 0; i <= FILES; i++)
        digests[i] = ABSENT;
    vec_each (input, &inputs.list)
        digests[input->file] = run->files.items[input->file].digest;
    inputs_close(&inputs);
}

static void list_changes(const Diff *diff, uint32_t delta, Indexes *changes) {
    Indexes pending = {0}, seen = {0};
    changes->count = 0;
    vec_push(&pending, delta);
    while (pending.count) {
        const Delta *next = &diff->deltas.items[vec_pop(&pending)];
        vec_each (change, &next->changes)
            vec_push(changes, *change);
        vec_each (below, &next->deltas)
            if (indexes_visit(&seen, *below, true))
                vec_push(&pending, *below);
    }
    indexes_sort_unique(changes);
    vec_close(&pending);
    vec_close(&seen);
}

TEST(deltas_hold_exactly_what_flattening_finds) {
    Indexes changes = {0};
    size_t found = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Story story;
        story_init(&story, 2);
        add_random_graph(&story.runs[0], seed, 0, false);
        add_random_graph(&story.runs[1], seed, seed + 1000, seed % 2);
        Diff *diff = diff_start(story.runs, 2);
        diff_finish(diff);
        for (uint32_t set = 1; set <= SETS; set++) {
            Id before[FILES + 1], after[FILES + 1];
            flatten(&story.runs[0], set, before);
            flatten(&story.runs[1], set, after);
            list_changes(diff, diff->comparisons[set - 1].delta, &changes);
            vec_each (index, &changes) {
                const InputChange *change = &diff->changes.items[*index];
                long file = strtol(pool_text(&story.pool, change->path), NULL, 10);
                assert_true(change->before == before[file] && change->after == after[file]);
                assert_int_not_equal(before[file], after[file]);
                before[file] = after[file];
            }
            assert_memory_equal(before, after, sizeof before);
            found += changes.count;
        }
        diff_free(diff);
        story_close(&story);
    }
    assert_true(found > 1000);
    vec_close(&changes);
}

TEST(a_million_levels_of_diamonds_need_no_recursion) {
    Story story;
    story_init(&story, 2);
    for (size_t i = 0; i < 2; i++) {
        Run *run = &story.runs[i];
        Spawn *spawn =
            story_add(&story, i, (SpawnText){.inputs = i ? "a.h=2" : "a.h=1", .outputs = "out=1"});
        for (int level = 0; level < 1000000; level++) {
            uint32_t twice[] = {spawn->inputs, spawn->inputs};
            spawn->inputs = run_add_set(run, (FileSet){.sets = run_list(run, twice, 2)});
        }
    }
    story_explain(&story);
    assert_contains(story_tell(&story, 0), "Source edited: a.h");
    story_close(&story);
}

TEST(an_exact_match_in_an_older_run_beats_a_moved_one_in_a_newer) {
    Story story;
    story_init(&story, 3);
    story_add(&story, 0, (SpawnText){.outputs = BIN "out=1"});
    story_add(&story, 1, (SpawnText){.outputs = "bazel-out/k8-opt/bin/out=1"});
    story_add(&story, 2, (SpawnText){.outputs = BIN "out=1"});
    story_add(&story, 2, (SpawnText){.outputs = "bazel-out/k8-dbg/bin/out=1"});
    story_add(&story, 2, (SpawnText){.outputs = "bazel-out/k8-opt-exec/bin/out=1"});
    Diff *diff = diff_start(story.runs, 3);
    diff_finish(diff);
    assert_ptr_equal(diff->comparisons[0].baseline_run, &story.runs[0]);
    assert_ptr_equal(diff->comparisons[1].baseline_run, &story.runs[1]);
    assert_null(diff->comparisons[2].baseline);
    diff_free(diff);
    story_close(&story);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deltas_hold_exactly_what_flattening_finds),
        cmocka_unit_test(a_million_levels_of_diamonds_need_no_recursion),
        cmocka_unit_test(an_exact_match_in_an_older_run_beats_a_moved_one_in_a_newer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
