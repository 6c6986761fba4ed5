// An action that only ever runs for some other reason never shows that its output is not
// reproducible. An older run of the very same command on the same inputs does.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/graph/inputs.h"
#include "bzwhy/rules/spawn.h"
#include "past.h"

// Flattening inputs and loading recorded builds take time that an edit's report should not.
enum { MOST_FLATTENED = 200, MOST_BUILDS = 4, SPAWNS_AFTER_EDIT = 2000, SPAWNS_OTHERWISE = 30000 };

typedef struct {
    Inquiry *inquiry;
    Inputs inputs;
    uint32_t flattened;
    Indexes told; // by spawn
    BuildChanges outputs;
} Search;

static uint64_t hash_inputs(Inputs *inputs, const Spawn *spawn) {
    uint64_t sum = 0;
    inputs_expand(inputs, &spawn->inputs, 1);
    vec_each (input, &inputs->list)
        sum += hash_pair(hash_str(inputs_path(inputs, *input)),
                         inputs->run->files.items[input->file].digest);
    return sum;
}

// Files are listed in the same order by the same action.
static const File *find_other_output(const Run *run, const Spawn *spawn, const Run *older,
                                     const Spawn *twin) {
    for (uint32_t i = 0; i < spawn->produced.count && i < twin->produced.count; i++) {
        const File *now = &run->files.items[spawn->produced.items[i]];
        const File *then = &older->files.items[twin->produced.items[i]];
        if (now->path == then->path && now->digest != then->digest &&
            !str_ends_one_of(run_str(run, now->path), rules_list(SIDE_OUTPUTS)))
            return now;
    }
    return NULL;
}

static bool same_inputs(Search *search, const Spawn *spawn, Inputs *older, const Spawn *twin) {
    if (spawn->key && twin->key)
        return spawn->key == twin->key;
    return search->flattened++ < MOST_FLATTENED &&
           hash_inputs(&search->inputs, spawn) == hash_inputs(older, twin);
}

static void compare_with(Search *search, const Run *older) {
    Inquiry *inquiry = search->inquiry;
    const Run *run = inquiry->after;
    Inputs inputs = {.run = older};
    vec_each (twin, &older->spawns) {
        uint32_t index =
            twin->outputs.count ? diff_producer(inquiry->diff, twin->outputs.items[0]) : ABSENT;
        const Action *action = index == ABSENT ? NULL : &inquiry->actions[index];
        // Against its baseline, the cause itself says so.
        if (!action || !action->reran || !action->baseline || action->baseline == twin ||
            (twin->run_number && twin->run_number == action->baseline->run_number) ||
            *indexes_at(&search->told, index) || spawn_is_test(run, action->spawn))
            continue;
        const File *output = find_other_output(run, action->spawn, older, twin);
        if (!output || !spawn_same_command(action->spawn, twin) ||
            !same_inputs(search, action->spawn, &inputs, twin))
            continue;
        *indexes_at(&search->told, index) = true;
        arena_push(inquiry->arena, &search->outputs,
                   (BuildChange){.kind = CHANGE_OUTPUT, .name = run_text(run, output->path)});
    }
    inputs_close(&inputs);
}

// Another compiler or hash function gives other digests too.
static bool is_comparable(const Inquiry *inquiry, const Run *older) {
    const Build *then = &older->build, *now = &inquiry->after->build;
    return !(older->lacks & (LACKS_COMMANDS | LACKS_INPUTS)) && !compiler_was_replaced(then, now) &&
           !strings_differ(then->hash_function, now->hash_function) &&
           !strings_differ(then->container.image, now->container.image);
}

static void compare_with_history(Search *search) {
    const Inquiry *inquiry = search->inquiry;
    const Recall *recall = &inquiry->options->recall;
    int64_t room = SPAWNS_AFTER_EDIT;
    vec_each (diagnosis, &inquiry->explanation->diagnoses)
        if (diagnosis->kind != CAUSE_SOURCE && !cause_is_first_run(diagnosis->kind))
            room = SPAWNS_OTHERWISE;
    Timeline past = past_builds(inquiry);
    // The same search was made when it was recorded, where nobody waited.
    if (past.count && number_is(past.items[past.count - 1].found_unreproducible, 0))
        return;
    for (int loaded = 0; past.count && loaded < MOST_BUILDS;) {
        const Build *build = &past.items[--past.count];
        uint32_t spawns = build->summary.ran.spawns + build->summary.cache_hits;
        if (build->number == inquiry->after->build.number || !spawns || spawns > room ||
            !changes_no_option(build, &inquiry->after->build))
            continue;
        Runs runs = {0};
        if (recall->load(recall->context, build->number, inquiry->after->pool, &runs) &&
            is_comparable(inquiry, runs.items))
            compare_with(search, runs.items);
        runs_close(&runs);
        room -= spawns;
        loaded++;
    }
}

BuildChanges unreproducible_find(Inquiry *inquiry) {
    Search search = {.inquiry = inquiry, .inputs.run = inquiry->after};
    bool wanted = inquiry->explanation->reran.spawns &&
                  !(inquiry->after->lacks & (LACKS_COMMANDS | LACKS_INPUTS));
    vec_each (diagnosis, &inquiry->explanation->diagnoses)
        wanted &= diagnosis->kind != CAUSE_NONDETERMINISTIC;
    if (wanted && past_is_known(inquiry) && inquiry->options->recall.load)
        compare_with_history(&search);
    for (const Run *run = inquiry->diff->runs; wanted && run < inquiry->before; run++)
        if (!past_is_known(inquiry) && is_comparable(inquiry, run))
            compare_with(&search, run);
    inputs_close(&search.inputs);
    vec_close(&search.told);
    return search.outputs;
}
