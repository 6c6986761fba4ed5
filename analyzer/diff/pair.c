// Finds each spawn's baseline. Rules go from strict to loose, and each looks through all earlier
// Runs before the next is tried, so an exact match in an old log beats a loose one in a new log.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "tables.h"

typedef struct {
    const Run *run;
    const Spawn *spawn;
    bool taken; // by a spawn with the same outputs
} Candidate;

typedef VEC(Candidate) Candidates;

// What two spawns must share under one rule, as a hash; 0 where the rule does not apply.
typedef uint64_t (*Identity)(Diff *diff, const Run *run, const Spawn *spawn);

typedef struct {
    Identity identity;
    Identity or_later; // whose match is taken instead if it ran later; may be NULL
} Rule;

static uint64_t by_outputs(Diff *diff, const Run *run, const Spawn *spawn) {
    (void)diff, (void)run;
    uint64_t sum = 0;
    vec_each (output, &spawn->outputs)
        sum += hash_pair(1, *output);
    return sum;
}

// Coverage and split debug information add outputs, and Bazel versions differ in those of tests.
static uint64_t by_main_output(Diff *diff, const Run *run, const Spawn *spawn) {
    (void)diff;
    Id output = spawn_main_output(run, spawn);
    return output ? hash_pair(spawn_is_test_report(run, spawn), output) : 0;
}

static uint64_t by_neutral_outputs(Diff *diff, const Run *run, const Spawn *spawn) {
    Id output = spawn_main_output(run, spawn);
    return output ? hash_pair(spawn_is_test_report(run, spawn), neutral_of(diff, output)) : 0;
}

// A transition's copy follows from the same copy in another mode,
static uint64_t by_transition(Diff *diff, const Run *run, const Spawn *spawn) {
    Str hash = configuration_transition(spawn_configuration(run, spawn));
    return hash.size && !spawn_builds_tool(run, spawn)
               ? hash_pair(by_neutral_outputs(diff, run, spawn), hash_str(hash))
               : 0;
}

// or from what was built in its own mode, but from nothing else that came later.
static uint64_t by_original(Diff *diff, const Run *run, const Spawn *spawn) {
    Str directory = spawn_configuration(run, spawn);
    if (configuration_is_tool(directory) ||
        (run == diff->after && !configuration_has_transition(directory)))
        return 0;
    directory = configuration_without_transition(directory);
    return directory.size ? hash_pair(by_neutral_outputs(diff, run, spawn), hash_str(directory))
                          : 0;
}

// -c opt compiles a.o where fastbuild compiles a.pic.o. The directory stands in for the label,
// which old logs lack.
static uint64_t by_main_source(Diff *diff, const Run *run, const Spawn *spawn) {
    Id source = spawn_main_source(run, spawn);
    if (!source)
        return 0;
    Str directory = path_directory(path_short(run_str(run, spawn_main_output(run, spawn))));
    uint64_t owner = hash_str(directory) + spawn_builds_tool(run, spawn);
    // Only objects have a directory for each target.
    owner += spawn_compiles_c(run, spawn) ? 0 : hash_pair(0, spawn->label);
    return hash_pair(owner, map_pair(spawn->mnemonic, neutral_of(diff, source)));
}

// The same kind of output of the same target under another name, such as a.pic.a for a.a.
static uint64_t by_label(Diff *diff, const Run *run, const Spawn *spawn) {
    (void)diff;
    Str name = path_base(run_str(run, spawn_main_output(run, spawn)));
    if (!spawn->label || spawn_is_test(run, spawn) || spawn_main_source(run, spawn))
        return 0;
    Str stem = str_cut(&name, '.');
    str_skip(&name, "pic.");
    uint64_t output = hash_pair(hash_str(stem), hash_str(name));
    return hash_pair(output + spawn_builds_tool(run, spawn),
                     map_pair(spawn->label, spawn->mnemonic));
}

// Shards and repeated runs each write to a directory of their own.
static uint64_t by_test(Diff *diff, const Run *run, const Spawn *spawn) {
    (void)diff;
    if (!spawn_is_test(run, spawn) || !spawn->outputs.count)
        return 0;
    Str part, output = run_str(run, spawn_main_output(run, spawn));
    Str directory = path_test_directory(output, &part);
    return hash_pair(spawn_is_test_report(run, spawn), hash_str(directory));
}

// A spawn without outputs has only its owner to go by.
static uint64_t by_owner(Diff *diff, const Run *run, const Spawn *spawn) {
    (void)diff, (void)run;
    return spawn->outputs.count ? 0 : hash_pair(spawn->label, spawn->mnemonic);
}

// In one configuration, a candidate that is still built under its own name is not a predecessor:
// a.pic.o is then new work beside a.o.
static bool may_pair(const Diff *diff, const Spawn *spawn, const Candidate *candidate) {
    if (!candidate->taken)
        return true;
    Str from = spawn_configuration(candidate->run, candidate->spawn);
    Str to = spawn_configuration(diff->after, spawn);
    // Nor is the copy that a transition makes the predecessor of its original.
    return !str_equal(from, to) &&
           (configuration_has_transition(to) || !configuration_has_transition(from));
}

static void index_candidates(Diff *diff, const Candidates *candidates, Identity identity,
                             bool strict, Map *latest) {
    for (size_t i = 0; identity && i < candidates->count; i++) {
        uint64_t key = identity(diff, candidates->items[i].run, candidates->items[i].spawn);
        uint32_t *slot = key ? map_slot(latest, key) : NULL;
        // A Run that stands for several builds lists the latest first.
        if (slot &&
            (strict || !*slot || candidates->items[*slot - 1].run != candidates->items[i].run))
            *slot = (uint32_t)i + 1;
    }
}

// Each is an index plus one, or 0. The layers of a history are not in the order of their spawns.
static uint32_t later_of(const Candidates *candidates, uint32_t a, uint32_t b) {
    uint32_t first = a && b ? candidates->items[a - 1].spawn->run_number : 0;
    uint32_t second = a && b ? candidates->items[b - 1].spawn->run_number : 0;
    return (first == second ? a > b : first > second) ? a : b;
}

static bool applies(Diff *diff, Identity identity) {
    for (size_t i = 0; i < diff->after->spawns.count; i++)
        if (!diff->comparisons[i].baseline &&
            identity(diff, diff->after, &diff->after->spawns.items[i]))
            return true;
    return false;
}

static void apply(Diff *diff, Candidates *candidates, Rule rule) {
    bool strict = rule.identity == by_outputs || rule.identity == by_main_output;
    Map latest = {0};
    index_candidates(diff, candidates, rule.identity, strict, &latest);
    index_candidates(diff, candidates, rule.or_later, strict, &latest);
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        const Spawn *spawn = &diff->after->spawns.items[i];
        Comparison *comparison = &diff->comparisons[i];
        if (comparison->baseline)
            continue;
        uint32_t found = map_get(&latest, rule.identity(diff, diff->after, spawn));
        if (rule.or_later)
            found = later_of(candidates, found,
                             map_get(&latest, rule.or_later(diff, diff->after, spawn)));
        if (!found || !(strict || may_pair(diff, spawn, &candidates->items[found - 1])))
            continue;
        Candidate *candidate = &candidates->items[found - 1];
        candidate->taken |= strict;
        comparison->baseline = candidate->spawn;
        comparison->baseline_run = candidate->run;
    }
    map_close(&latest);
}

static void take_chosen(Diff *diff) {
    const Run *before = diff->after - 1;
    const List *chosen = &diff->after->chosen_baselines;
    for (uint32_t i = 0; i < chosen->count; i++)
        if (chosen->items[i])
            diff->comparisons[i] = (Comparison){
                .baseline = &before->spawns.items[chosen->items[i] - 1], .baseline_run = before};
}

// Without a cache, a variant with other side outputs overwrites the one before it.
static bool keeps_latest_only(const Diff *diff) {
    vec_each (spawn, &diff->after->spawns)
        if (spawn->key)
            return false;
    return diff->run_count > 2;
}

void pair_spawns(Diff *diff) {
    if (diff->after->chosen_baselines.count) {
        take_chosen(diff);
        return;
    }
    static const Rule rules[] = {{by_outputs, NULL},
                                 {by_main_output, NULL},
                                 {by_transition, by_original},
                                 {by_neutral_outputs, NULL},
                                 {by_main_source, NULL},
                                 {by_label, NULL},
                                 {by_test, NULL},
                                 {by_owner, NULL}};
    Candidates candidates = {0};
    for (const Run *run = diff->runs; run < diff->after; run++)
        vec_each (spawn, &run->spawns)
            vec_push(&candidates, (Candidate){.run = run, .spawn = spawn});

    // Two lone cache entries were chosen to be compared.
    bool chosen = candidates.count == 1 && diff->after->spawns.count == 1 &&
                  (diff->after->lacks & LACKS_INPUTS);
    if (chosen)
        diff->comparisons[0] = (Comparison){.baseline = candidates.items[0].spawn,
                                            .baseline_run = candidates.items[0].run};
    for (size_t i = keeps_latest_only(diff); candidates.count && i < COUNT_OF(rules); i++)
        if (applies(diff, rules[i].identity))
            apply(diff, &candidates, rules[i]);
    vec_close(&candidates);
}
