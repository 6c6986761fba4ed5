// Random sequences of builds, folded and passed through a file, against a plain table of each
// action's last run.
#include "bzwhy/bazel/option.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/snapshot.h"
#include "support/support.h"

enum { ACTIONS = 60, BUILDS = 150 };

static Id intern(Run *run, const char *prefix, uint32_t number) {
    return pool_intern(run->pool, str(arena_printf(&run->arena, "%s%u", prefix, number)));
}

// The build's number is in the action's argument, and in a file two sets below it.
static void add_action(Run *run, uint32_t action, uint32_t build) {
    Id stamp = intern(run, "", build);
    Id output = intern(run, "bazel-out/k8/bin/", action);
    uint32_t file =
        run_add_file(run, (File){.path = intern(run, "source", action), .digest = stamp});
    uint32_t inner = run_add_set(run, (FileSet){.files = run_list(run, &file, 1)});
    uint32_t outer = run_add_set(run, (FileSet){.sets = run_list(run, &inner, 1)});
    vec_push(&run->spawns, (Spawn){.args = run_list(run, &stamp, 1),
                                   .inputs = outer,
                                   .outputs = run_list(run, &output, 1),
                                   .millis = action});
}

static void check(const Runs *layers, const uint32_t *last_build, const uint32_t *flag_of_build) {
    uint32_t found[ACTIONS] = {0};
    vec_each (layer, layers) {
        assert_true(layer->files.count <= layer->spawns.count + 1);
        vec_each (spawn, &layer->spawns) {
            assert_int_equal(found[spawn->millis], 0);
            uint32_t build = (uint32_t)strtoul(run_text(layer, spawn->args.items[0]), NULL, 10);
            found[spawn->millis] = build;
            const FileSet *inner =
                &layer->sets.items[layer->sets.items[spawn->inputs].sets.items[0]];
            assert_int_equal(layer->files.items[inner->files.items[0]].digest,
                             spawn->args.items[0]);
            if (layer->build.options.known)
                assert_int_equal(
                    strtoul(strchr(layer->build.options.items->text, 'D') + 1, NULL, 10),
                    flag_of_build[build]);
        }
    }
    assert_memory_equal(found, last_build, sizeof found);
}

static void fold_random_builds(uint64_t seed, uint32_t flags, size_t most_layers) {
    History history;
    Pool pool;
    Runs layers = {0};
    Error error;
    uint32_t last_build[ACTIONS] = {0};
    uint32_t flag_of_build[BUILDS + 1] = {0};
    archive_init_at(&history, support_path(""));
    pool_init(&pool);
    for (uint32_t build = 1; build <= BUILDS; build++) {
        Run run;
        run_init(&run, &pool, "");
        flag_of_build[build] = support_random(&seed, flags);
        build_add_option(&run.build,
                         option_make(arena_printf(&run.arena, "--copt=-D%u", flag_of_build[build]),
                                     NULL, NULL, &run.arena));
        build_add_option(&run.build, option_make(arena_printf(&run.arena, "--jobs=%u", build), NULL,
                                                 NULL, &run.arena));
        for (uint32_t action = 0; action < ACTIONS; action++) {
            if (action == build % ACTIONS || support_random(&seed, 40) == 0) {
                add_action(&run, action, build);
                last_build[action] = build;
            }
        }
        Runs folded = {0};
        baseline_fold(&history, layers.items, layers.count, &run, &folded);
        runs_close(&layers);
        run_close(&run);
        if (build % 25) {
            layers = folded;
        } else {
            const char *path = support_path("baseline");
            assert_ok(snapshot_save(path, folded.items, folded.count, &pool, NULL, &error), &error);
            assert_ok(snapshot_load(path, &pool, &layers, &error), &error);
            runs_close(&folded);
        }
        assert_true(layers.count <= most_layers);
        check(&layers, last_build, flag_of_build);
    }
    runs_close(&layers);
    pool_close(&pool);
    history_close(&history);
}

TEST(builds_with_the_same_options_share_a_layer) {
    fold_random_builds(1, 3, 3);
}

TEST(too_many_layers_lose_facts_but_no_action) {
    fold_random_builds(2, 1000, 16);
}

TEST(a_newer_format_is_refused_by_name) {
    Pool pool;
    Codec codec;
    Runs runs = {0};
    Error error;
    pool_init(&pool);
    codec_start_writing(&codec, (Format){"bzwhy snapshot", 99}, &pool);
    assert_ok(codec_save(&codec, support_path("future"), NULL, &error), &error);
    assert_false(snapshot_load(support_path("future"), &pool, &runs, &error));
    assert_contains(error.message, "newer bzwhy");
    pool_close(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_with_the_same_options_share_a_layer),
        cmocka_unit_test(too_many_layers_lose_facts_but_no_action),
        cmocka_unit_test(a_newer_format_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
