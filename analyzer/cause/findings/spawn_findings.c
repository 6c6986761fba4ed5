// Decides, for each spawn, which of its differences are to blame.
#include "../past.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

// What a delta holds, with all below it. The low bits are Weights.
enum {
    HOLDS_STRONG = 1 << WEIGHT_STRONG,
    HOLDS_PARAMS = 1 << WEIGHT_PARAMS,
    HOLDS_WEAK = 1 << WEIGHT_WEAK,
    HOLDS_VOLATILE = 1 << WEIGHT_VOLATILE,
    HOLDS_NEW_PATHS = 1 << WEIGHT_COUNT, // an input came, went or moved
};

typedef struct {
    Collector *collector;
    Inquiry *inquiry;
    unsigned *holds;        // by delta
    Indexes move_by_target; // by configuration: the difference, + 1, that leads to it
    Indexes known_labels;
    Map known_actions; // by label and mnemonic
    Map known_sources; // by label and source; filled when first needed
    Indexes attempt_before;
    Indexes own; // of the current spawn
    uint32_t spawn;
} Judge;

static void add(Judge *judge, CauseKind kind, Difference what) {
    uint32_t index = findings_intern(judge->collector, kind, what, judge->spawn);
    Finding *finding = &judge->inquiry->findings.items[index];
    finding->spawns++;
    finding->scope += hash_pair(0, judge->spawn);
    vec_push(&judge->own, index);
}

static void add_plain(Judge *judge, CauseKind kind, DifferenceKind what) {
    add(judge, kind, (Difference){.kind = what, .before = ABSENT, .after = ABSENT});
}

static void keep_own(Judge *judge) {
    Inquiry *inquiry = judge->inquiry;
    inquiry->blames[judge->spawn].findings =
        list_copy(inquiry->arena, judge->own.items, judge->own.count);
    judge->own.count = 0;
}

static void summarise_deltas(Judge *judge) {
    const Inquiry *inquiry = judge->inquiry;
    const Diff *diff = inquiry->diff;
    for (size_t i = 0; i < diff->deltas.count; i++) {
        vec_each (below, &diff->deltas.items[i].deltas)
            judge->holds[i] |= judge->holds[*below];
        vec_each (index, &diff->deltas.items[i].changes) {
            const InputChange *change = &diff->changes.items[*index];
            Link link = inquiry->links[*index];
            if (link.finding == ABSENT && link.producer == ABSENT)
                continue;
            judge->holds[i] |= 1U << link.weight;
            if (CAME_OR_WENT(change) || change->path != change->before_path)
                judge->holds[i] |= HOLDS_NEW_PATHS;
        }
    }
}

static CauseKind kind_of(const Run *run, const Spawn *spawn, const Difference *what) {
    switch (what->kind) {
    case DIFFERENCE_ENV:
    case DIFFERENCE_ENV_DIGEST:
        return CAUSE_ENV;
    case DIFFERENCE_PLATFORM:
        return CAUSE_PLATFORM;
    case DIFFERENCE_CONFIGURATION:
        return CAUSE_CONFIGURATION;
    case DIFFERENCE_PROGRAM:
        return spawn_type(run, spawn)->traits & ACTION_RUNS_TOOLCHAIN ? CAUSE_TOOLCHAIN
                                                                      : CAUSE_FLAG;
    default:
        return CAUSE_FLAG;
    }
}

// With path mapping the directory is no part of the key, so a cache does not miss for it.
static bool only_moved(const Inquiry *inquiry, const Spawn *spawn, const Comparison *comparison) {
    const List *own = &comparison->differences;
    return own->count == 1 && spawn->key && comparison->baseline->key &&
           inquiry->diff->differences.items[own->items[0]].kind == DIFFERENCE_CONFIGURATION &&
           spawn_maps_paths(inquiry->after, spawn) &&
           spawn_maps_paths(comparison->baseline_run, comparison->baseline);
}

// Adds the spawn's stale differences, or the others. Returns whether it changed so broadly that
// its param files were bound to.
static bool add_own(Judge *judge, const Spawn *spawn, const Comparison *comparison, bool stale) {
    const Inquiry *inquiry = judge->inquiry;
    bool new_paths = judge->holds[comparison->delta] & HOLDS_NEW_PATHS;
    bool broad = new_paths;
    if (only_moved(inquiry, spawn, comparison))
        return broad;
    vec_each (index, &comparison->differences) {
        const Difference *what = &inquiry->diff->differences.items[*index];
        broad |= what->kind == DIFFERENCE_CONFIGURATION || what->kind == DIFFERENCE_PROGRAM;
        if (!(what->names_inputs && new_paths) &&
            passed_over_difference(judge->collector, judge->spawn, what) == stale)
            add(judge, kind_of(inquiry->after, spawn, what), *what);
    }
    return broad;
}

static bool differ(Id before, Id after) {
    return before && after && before != after;
}

static void add_system_files(Judge *judge, const Spawn *spawn) {
    const Run *run = judge->inquiry->after;
    Id old = pool_intern(run->pool, str("old")), new = pool_intern(run->pool, str("new"));
    vec_each (file, &spawn->system_files) {
        Str how = run_str(run, file->value);
        add(judge, CAUSE_TOOLCHAIN,
            (Difference){DIFFERENCE_SYSTEM_FILE, file->name, str_is(how, "added") ? ABSENT : old,
                         .after = str_is(how, "removed") ? ABSENT : new});
    }
}

static bool is_never_cached(const Inquiry *inquiry, const Spawn *spawn) {
    const Option *caching = options_find(&inquiry->after->build.options, "cache_test_results");
    if (spawn_is_test(inquiry->after, spawn) && !spawn->cacheable && !option_is_on(caching, true))
        return true;
    return inquiry->explanation->uses_cache &&
           (!spawn->cacheable || (!spawn->remote_cacheable && !spawn->key));
}

// The command and the inputs are the same, as far as the evidence shows them.
static void add_unchanged(Judge *judge, const Action *action, const Comparison *comparison) {
    const Inquiry *inquiry = judge->inquiry;
    const Spawn *spawn = action->spawn, *baseline = action->baseline;
    if (differ(baseline->inputs_digest, spawn->inputs_digest))
        add_plain(judge, CAUSE_INPUTS, DIFFERENCE_INPUTS_DIGEST);
    else if (differ(baseline->merged_digest, spawn->merged_digest) ||
             differ(baseline->key, spawn->key))
        add_plain(judge, CAUSE_UNKNOWN, DIFFERENCE_KEY);
    else if (comparison->changed_output && spawn->system_files.count)
        add_system_files(judge, spawn);
    else if (spawn_failed(spawn) != spawn_failed(baseline))
        add_plain(judge, CAUSE_NONDETERMINISTIC, DIFFERENCE_EXIT_CODE);
    else if (comparison->changed_output && !spawn_is_test(inquiry->after, spawn))
        add(judge, CAUSE_NONDETERMINISTIC,
            (Difference){DIFFERENCE_OUTPUT, comparison->changed_output, ABSENT, ABSENT, 0, 0});
    else if (inquiry->after->lacks & LACKS_EVENTS)
        return;
    else if (spawn_failed(baseline))
        add_plain(judge, CAUSE_SAME_KEY, DIFFERENCE_EXIT_CODE);
    else if (is_never_cached(inquiry, spawn))
        add_plain(judge, CAUSE_NOT_CACHEABLE, DIFFERENCE_NONE);
    else
        add_plain(judge, CAUSE_SAME_KEY, DIFFERENCE_NONE);
}

// Whether an option on record gives it other arguments, whatever else its param files show.
static bool has_new_option(Inquiry *inquiry, const Action *action) {
    bool reached = false;
    vec_each (change, past_changes(inquiry, action->baseline_run)) {
        FlagTraits traits =
            change->kind == CHANGE_OPTION ? option_flag(change_option(change))->traits : 0;
        if ((traits & (FLAG_SOME_ACTIONS | FLAG_FILTERED)) != FLAG_SOME_ACTIONS)
            continue;
        ChangeReach reach;
        change_reach_init(&reach, change);
        reached |= change_reaches(&reach, inquiry->after, action->spawn);
        change_reach_close(&reach);
    }
    return reached;
}

// Returns the weights of the input changes that count.
static unsigned judge_paired(Judge *judge, const Action *action, const Comparison *comparison) {
    unsigned holds = judge->holds[comparison->delta];
    bool broad = add_own(judge, action->spawn, comparison, false);
    unsigned counted = holds & HOLDS_STRONG;
    if ((holds & HOLDS_PARAMS) && (!broad || has_new_option(judge->inquiry, action)))
        counted |= HOLDS_PARAMS;
    // What Bazel passed over is blamed only for want of any other reason.
    if (!judge->own.count && !counted && !(holds & HOLDS_NEW_PATHS) &&
        !history_has_lost(judge->inquiry, action) &&
        !is_never_cached(judge->inquiry, action->spawn))
        add_own(judge, action->spawn, comparison, true);
    if (judge->own.count || counted)
        return counted;
    if (holds & (HOLDS_WEAK | HOLDS_PARAMS))
        return holds & HOLDS_WEAK ? HOLDS_WEAK : HOLDS_PARAMS;
    // Bazel itself ignores the volatile status file, but a cache key includes it.
    if ((holds & HOLDS_VOLATILE) &&
        (judge->inquiry->explanation->uses_cache || comparison->changed_output))
        return HOLDS_VOLATILE;
    add_unchanged(judge, action, comparison);
    return 0;
}

static void judge_stated(Judge *judge, Miss miss) {
    static const struct {
        CauseKind kind;
        DifferenceKind what;
    } meanings[] = {
        [MISS_COMMAND] = {CAUSE_FLAG, DIFFERENCE_COMMAND_DIGEST},
        [MISS_ENV] = {CAUSE_ENV, DIFFERENCE_ENV_DIGEST},
        [MISS_FILES] = {CAUSE_INPUTS, DIFFERENCE_INPUTS_DIGEST},
        [MISS_NEW] = {CAUSE_NEW_TARGET, DIFFERENCE_NONE},
        [MISS_ANY] = {CAUSE_UNKNOWN, DIFFERENCE_KEY},
        [MISS_ALWAYS] = {CAUSE_NOT_CACHEABLE, DIFFERENCE_NONE},
    };
    add_plain(judge, meanings[miss].kind, meanings[miss].what);
}

// Whether an earlier action of the spawn's target had this source, as a.o has that of a.pic.o.
static bool target_had_source(Judge *judge, const Spawn *spawn, Id source) {
    const Diff *diff = judge->inquiry->diff;
    bool indexed = judge->known_sources.count > 0;
    for (const Run *run = diff->runs; !indexed && run < diff->after; run++)
        vec_each (each, &run->spawns)
            *map_slot(&judge->known_sources, map_pair(each->label, spawn_main_source(run, each))) =
                true;
    return map_get(&judge->known_sources, map_pair(spawn->label, source));
}

// Whether a.pic.o only seems new: an incremental log has a.o, but not the compile that wrote it.
static bool has_unseen_variant(Judge *judge, const Spawn *spawn) {
    Inquiry *inquiry = judge->inquiry;
    const Run *run = inquiry->after;
    Str object = run_str(run, spawn_main_output(run, spawn));
    if (!str_ends(object, ".o"))
        return false;
    const char *name = arena_printf(inquiry->arena, "%.*s%s.o", STR_ARG(path_object_stem(object)),
                                    path_is_pic(object) ? "" : ".pic");
    Id variant = pool_find(run->pool, str(name));
    return variant && diff_was_known(inquiry->diff, variant) &&
           !target_had_source(judge, spawn, spawn_main_source(run, spawn));
}

// A known target has a new action because it has a new file, as when a glob matches one more; or 0.
static Id find_added_source(Judge *judge, const Spawn *spawn) {
    Inquiry *inquiry = judge->inquiry;
    Id source = spawn_main_source(inquiry->after, spawn);
    if (!spawn->label || !*indexes_at(&judge->known_labels, spawn->label))
        return 0;
    if (!source && map_get(&judge->known_actions, map_pair(spawn->label, spawn->mnemonic)))
        source = *indexes_at(&judge->collector->new_source_by_spawn, judge->spawn);
    if (!source || !diff_was_known(inquiry->diff, source))
        return source;
    bool is_new_compile = *indexes_at(&judge->collector->is_new, judge->spawn) &&
                          spawn_compiles_c(inquiry->after, spawn);
    return is_new_compile && !target_had_source(judge, spawn, source) ? source : 0;
}

static void judge_unpaired(Judge *judge, const Spawn *spawn) {
    Inquiry *inquiry = judge->inquiry;
    const Run *run = inquiry->after;
    uint32_t move =
        *indexes_at(&judge->move_by_target, pool_find(run->pool, spawn_configuration(run, spawn)));
    Id source = find_added_source(judge, spawn);
    Id twin = *indexes_at(&judge->collector->twin_by_spawn, judge->spawn);
    uint32_t known = *indexes_at(&judge->collector->finding_by_spawn, judge->spawn);
    if (move)
        add(judge, CAUSE_CONFIGURATION, inquiry->diff->differences.items[move - 1]);
    else if (known && !source)
        add(judge, inquiry->findings.items[known - 1].kind,
            inquiry->findings.items[known - 1].what);
    else if (!*indexes_at(&judge->collector->is_new, judge->spawn) ||
             has_unseen_variant(judge, spawn))
        add_plain(judge, CAUSE_NO_BASELINE, DIFFERENCE_NONE);
    else if (source)
        add(judge, CAUSE_SOURCE, (Difference){DIFFERENCE_INPUT, source, ABSENT, 0, false, false});
    else
        add(judge, CAUSE_NEW_TARGET, (Difference){.before = twin ? twin : ABSENT, .after = ABSENT});
}

static void judge_spawn(Judge *judge, Action *action, Blame *blame) {
    Inquiry *inquiry = judge->inquiry;
    const Spawn *spawn = action->spawn;

    blame->follows = ABSENT;
    if (spawn_is_test_report(inquiry->after, spawn)) {
        // Its arguments hold the test's duration, so it differs whenever it runs.
        uint32_t test = diff_producer(inquiry->diff, spawn_main_output(inquiry->after, spawn));
        if (test != ABSENT)
            blame->follows = test;
        else if (!action->baseline)
            judge_unpaired(judge, spawn);
        else
            add_plain(judge, CAUSE_SAME_KEY, DIFFERENCE_NONE);
    } else if (spawn->system_files.count && !spawn->cache_hit) {
        // Whatever else changed, it would have been a hit.
        add_system_files(judge, spawn);
    } else if (*indexes_at(&judge->attempt_before, judge->spawn)) {
        blame->follows = *indexes_at(&judge->attempt_before, judge->spawn) - 1;
    } else if (spawn->evicted) {
        // The same: it went back to a key that the cache once had.
        add_plain(judge, CAUSE_EVICTED, DIFFERENCE_NONE);
    } else if (spawn->miss) {
        judge_stated(judge, spawn->miss);
    } else if (action->baseline) {
        blame->weights = judge_paired(judge, action, &inquiry->diff->comparisons[judge->spawn]);
    } else {
        judge_unpaired(judge, spawn);
    }
    if (inquiry->after->lacks & LACKS_EVENTS)
        action->reran = judge->own.count || blame->weights || blame->follows != ABSENT;
    keep_own(judge);
}

static void index_context(Judge *judge) {
    const Diff *diff = judge->inquiry->diff;
    for (size_t i = 0; i < diff->differences.count; i++)
        if (diff->differences.items[i].kind == DIFFERENCE_CONFIGURATION &&
            diff->differences.items[i].after)
            *indexes_at(&judge->move_by_target, diff->differences.items[i].after) = (uint32_t)i + 1;
    for (const Run *run = diff->runs; run < diff->after; run++)
        vec_each (spawn, &run->spawns) {
            *indexes_at(&judge->known_labels, spawn->label) = true;
            *map_slot(&judge->known_actions, map_pair(spawn->label, spawn->mnemonic)) = true;
        }
}

// In a damaged log spawns can read each other's outputs, so that each points at the other.
static void judge_orphans(Judge *judge) {
    Inquiry *inquiry = judge->inquiry;
    uint64_t *bits = memory_resize(NULL, inquiry->findings.count, sizeof *bits);
    memset(bits, 0xff, inquiry->findings.count * sizeof *bits);
    spread_findings(inquiry, bits, inquiry->reach);
    free(bits);
    for (judge->spawn = 0; judge->spawn < inquiry->action_count; judge->spawn++)
        if (inquiry->actions[judge->spawn].reran && !inquiry->reach[judge->spawn].total) {
            add_plain(judge, CAUSE_INPUTS, DIFFERENCE_INPUTS_DIGEST);
            keep_own(judge);
        }
}

void spawn_findings_collect(Collector *collector) {
    Inquiry *inquiry = collector->inquiry;
    Judge judge = {.collector = collector, .inquiry = inquiry};
    judge.holds = memory_alloc(inquiry->diff->deltas.count, sizeof *judge.holds);

    summarise_deltas(&judge);
    index_context(&judge);
    retries_find(inquiry->after, &judge.attempt_before);
    for (; judge.spawn < inquiry->action_count; judge.spawn++)
        judge_spawn(&judge, &inquiry->actions[judge.spawn], &inquiry->blames[judge.spawn]);
    spread_order(inquiry);
    judge_orphans(&judge);
    free(judge.holds);
    vec_close(&judge.move_by_target);
    vec_close(&judge.known_labels);
    map_close(&judge.known_actions);
    map_close(&judge.known_sources);
    vec_close(&judge.attempt_before);
    vec_close(&judge.own);
}
