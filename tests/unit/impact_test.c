// Random graphs of compiles and other actions, against a walk of each action's flattened inputs.
#include "bzwhy/base/memory.h"
#include "bzwhy/graph/impact.h"
#include "support/support.h"

enum { SOURCES = 64, ACTIONS = 120, FILES = 1 + SOURCES + ACTIONS };

// Files are numbered as in the Run. The sources come first, and then one output for each action.
typedef struct {
    Run run;
    Includes includes;
    bool declares[ACTIONS][FILES], reads[ACTIONS][FILES];
    bool holds[ACTIONS + 1][FILES]; // for each set
} Sample;

static Id intern(Run *run, const char *format_start, uint32_t number, const char *ending) {
    return pool_intern(run->pool,
                       str(arena_printf(&run->arena, "%s%u%s", format_start, number, ending)));
}

// It reads its main source and about half of the other headers, and cannot help reading the rest.
static void make_compile(Sample *sample, Spawn *spawn, uint32_t action, uint32_t source,
                         uint64_t *seed) {
    Run *run = &sample->run;
    Id args[] = {pool_intern(run->pool, str("cc")), pool_intern(run->pool, str("-c")),
                 run->files.items[source].path};
    Id outputs[] = {spawn->outputs.items[0], intern(run, "bazel-out/k8/bin/", action, ".d")};
    spawn->mnemonic = pool_intern(run->pool, str("CppCompile"));
    spawn->args = run_list(run, args, COUNT_OF(args));
    spawn->outputs = run_list(run, outputs, COUNT_OF(outputs));
    Indexes included = {0};
    for (uint32_t file = 1; file < FILES; file++) {
        if (!sample->declares[action][file] || file == source ||
            !str_ends(run_str(run, run->files.items[file].path), ".h"))
            continue;
        sample->reads[action][file] = support_random(seed, 2);
        if (sample->reads[action][file])
            vec_push(&included, run->files.items[file].path);
    }
    ActionCache *cache = &sample->includes.cache;
    uint32_t group = (uint32_t)cache->stretches.count;
    vec_push(&cache->stretches, run_list(run, included.items, included.count));
    vec_push(&cache->entries, (ActionCacheEntry){.discovered = run_list(run, &group, 1)});
    *indexes_at(&sample->includes.entry_by_output, outputs[0]) = (uint32_t)cache->entries.count;
    vec_close(&included);
}

static void add_action(Sample *sample, uint32_t action, uint64_t *seed) {
    Run *run = &sample->run;
    uint32_t files[] = {1 + support_random(seed, SOURCES),
                        1 + support_random(seed, SOURCES + action)};
    uint32_t member = support_random(seed, action + 1);
    uint32_t set = run_add_set(run, (FileSet){.files = run_list(run, files, COUNT_OF(files)),
                                              .sets = run_list(run, &member, member != 0)});
    memcpy(sample->holds[set], sample->holds[member], FILES);
    sample->holds[set][files[0]] = sample->holds[set][files[1]] = true;
    memcpy(sample->declares[action], sample->holds[set], FILES);
    memcpy(sample->reads[action], sample->holds[set], FILES);

    Id output = intern(run, "bazel-out/k8/bin/", action, action % 2 ? ".h" : ".o");
    uint32_t produced = run_add_file(run, (File){.path = output});
    Spawn spawn = {.inputs = set,
                   .outputs = run_list(run, &output, 1),
                   .produced = run_list(run, &produced, 1)};
    if (support_random(seed, 2) && str_ends(run_str(run, run->files.items[files[0]].path), ".h"))
        make_compile(sample, &spawn, action, files[0], seed);
    vec_push(&run->spawns, spawn);
}

static Cost walk(const Sample *sample, uint32_t source, const int64_t *millis) {
    bool changed[FILES] = {false};
    Cost cost = {0};
    changed[source] = true;
    for (uint32_t action = 0; action < ACTIONS; action++) {
        bool *runs = &changed[1 + SOURCES + action];
        for (uint32_t file = 1; file <= SOURCES + action; file++)
            *runs |= changed[file] && sample->reads[action][file];
        if (*runs && millis[action] >= 0)
            cost = (Cost){cost.spawns + 1, cost.millis + millis[action]};
    }
    return cost;
}

static void check_costs(Sample *sample, uint64_t *seed) {
    bool wanted[ACTIONS];
    int64_t millis[ACTIONS];
    for (uint32_t i = 0; i < ACTIONS; i++) {
        wanted[i] = true;
        millis[i] = (int64_t)support_random(seed, 10) - 1;
    }
    Graph graph;
    Impact impact;
    Cost costs[SOURCES] = {0};
    graph_init(&graph, &(const Run *){&sample->run}, 1, true);
    impact_init(&impact, &graph, &sample->includes, wanted);
    for (uint32_t i = 0; i < SOURCES; i++)
        impact_change_file(&impact, 1 + i, UINT64_C(1) << i);
    impact_spread(&impact, NULL);
    impact_add_costs(&impact, millis, costs);
    for (uint32_t i = 0; i < SOURCES; i++) {
        Cost expected = walk(sample, 1 + i, millis);
        assert_int_equal(costs[i].spawns, expected.spawns);
        assert_int_equal(costs[i].millis, expected.millis);
    }
    impact_spread(&impact, NULL);
    assert_int_equal(impact.hits.count, 0);
    impact_close(&impact);
    graph_close(&graph);
}

TEST(each_file_costs_what_reads_it_and_all_downstream) {
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round;
        Pool pool;
        Sample *sample = memory_alloc(1, sizeof *sample);
        pool_init(&pool);
        run_init(&sample->run, &pool, "");
        sample->includes.loaded = true;
        for (uint32_t i = 0; i < SOURCES; i++)
            run_add_file(&sample->run,
                         (File){.path = intern(&sample->run, "lib/", i, i % 8 ? ".h" : ".txt")});
        for (uint32_t action = 0; action < ACTIONS; action++)
            add_action(sample, action, &seed);
        check_costs(sample, &seed);
        includes_close(&sample->includes);
        run_close(&sample->run);
        pool_close(&pool);
        free(sample);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_costs_what_reads_it_and_all_downstream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
