// Reads inputs that came or went as what was done to a BUILD file: a target gained a dep when one
// of its actions reads a file of another target, of which it read none before.
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

typedef struct {
    Collector *collector;
    const Diff *diff;
    Indexes changes; // those that came or went, by consumer
    // Files of other repositories both came and went, which is what a new version looks like.
    bool externals_replaced;
    Indexes finding_by_path[2]; // + 1: what the actions of deps that went or came read
    SetWalk walk;
    uint64_t walked;     // the consumer and side that `read_stamps` is about, + 1
    Indexes read_stamps; // by target
} Deps;

static const Spawn *consumer_of(const Deps *deps, const InputChange *change) {
    return &deps->diff->after->spawns.items[change->consumer];
}

static int compare_keys(const void *left, const void *right) {
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

// In another output directory, all inputs are others anyway.
static bool is_candidate(const Deps *deps, const InputChange *change) {
    const Run *after = deps->diff->after;
    const Spawn *consumer = consumer_of(deps, change);
    return CAME_OR_WENT(change) && consumer->label &&
           !((after->lacks | change->baseline_run->lacks) & LACKS_INPUTS) &&
           str_equal(
               spawn_configuration(after, consumer),
               spawn_configuration(after, deps->diff->comparisons[change->consumer].baseline));
}

static void list_changes(Deps *deps) {
    VEC(uint64_t) keys = {0};
    bool external[2] = {false, false};
    vec_each (change, &deps->diff->changes) {
        if (!is_candidate(deps, change))
            continue;
        external[change_came(change)] |=
            path_repository(run_str(deps->diff->after, change->origin)).size > 0;
        vec_push(&keys, map_pair(change->consumer * 2 + change_came(change),
                                 (uint32_t)(change - deps->diff->changes.items)));
        if (!change_came(change))
            *indexes_at(&deps->collector->was_dropped, owner_of_change(deps->collector, change)) =
                true;
    }
    vec_sort(&keys, compare_keys);
    vec_each (key, &keys)
        vec_push(&deps->changes, (uint32_t)*key);
    vec_close(&keys);
    deps->externals_replaced = external[false] && external[true];
}

// Whether the consumer reads a file of `target` on the side that lacks the change's file.
static bool reads_otherwise(Deps *deps, const InputChange *change, Id target) {
    bool came = change_came(change);
    if (deps->walked != map_pair(change->consumer, came) + 1) {
        deps->walked = map_pair(change->consumer, came) + 1;
        const Run *run = came ? change->baseline_run : deps->diff->after;
        const Spawn *spawn =
            came ? deps->diff->comparisons[change->consumer].baseline : consumer_of(deps, change);
        set_walk_restart(&deps->walk, run);
        const Indexes *files = set_walk_files(&deps->walk, spawn->inputs);
        vec_each (index, files) {
            const File *file = &run->files.items[*index];
            indexes_visit(&deps->read_stamps,
                          owner_of_file(deps->collector, file->path, file->digest),
                          deps->walk.stamp);
        }
    }
    return *indexes_at(&deps->read_stamps, target) == deps->walk.stamp;
}

static bool can_show_dep(const Deps *deps, const InputChange *change) {
    const Run *run = deps->diff->after;
    Str path = run_str(run, change->origin), repository = path_repository(path);
    if (repository.size && (deps->externals_replaced || repository_is_toolchain(repository) ||
                            repository_is_bundled(repository)))
        return false;
    return !(spawn_type(run, consumer_of(deps, change))->traits & ACTION_PRUNES_INTERFACES) ||
           !file_is_interface(path);
}

// Of changes that nothing accounts for yet, the outputs or the sources.
static void find_deps(Deps *deps, bool outputs) {
    Collector *collector = deps->collector;
    vec_each (index, &deps->changes) {
        const InputChange *change = &deps->diff->changes.items[*index];
        bool came = change_came(change);
        Id target = owner_of_change(collector, change);
        if (!target || path_is_output(run_str(deps->diff->after, change->origin)) != outputs ||
            *indexes_at(&collector->finding_by_target[came], target) ||
            *indexes_at(&deps->finding_by_path[came], change->origin) ||
            target == owner_of_spawn(collector, consumer_of(deps, change)) ||
            !can_show_dep(deps, change) || reads_otherwise(deps, change, target))
            continue;
        Difference what = {DIFFERENCE_DEPENDENCY, .before = came ? ABSENT : target,
                           .after = came ? target : ABSENT};
        *indexes_at(&collector->finding_by_target[came], target) =
            findings_intern(collector, CAUSE_DEPENDENCY, what, change->consumer) + 1;
    }
}

// A dep brings its headers and its own deps along.
static void mark_brought(Deps *deps, const Spawn *spawn, uint32_t finding, bool came) {
    Collector *collector = deps->collector;
    Finding *findings = collector->inquiry->findings.items;
    const Indexes *files = set_walk_files(&deps->walk, spawn->inputs);
    vec_each (index, files) {
        const File *file = &deps->walk.run->files.items[*index];
        *indexes_at(&deps->finding_by_path[came], file->path) = finding;
        uint32_t other = *indexes_at(&collector->finding_by_target[came],
                                     owner_of_file(collector, file->path, file->digest));
        if (other && other != finding)
            findings[other - 1].indirect = true;
    }
}

// From the last action to the first, so that what a new action needs is known before its turn.
static void follow_deps(Deps *deps, const Run *run, bool came) {
    Collector *collector = deps->collector;
    set_walk_restart(&deps->walk, run);
    deps->walked = 0;
    for (size_t i = run->spawns.count; i-- > 0;) {
        const Spawn *spawn = &run->spawns.items[i];
        uint32_t finding =
            *indexes_at(&collector->finding_by_target[came], owner_of_spawn(collector, spawn));
        bool is_new = came && run == deps->diff->after && *indexes_at(&collector->is_new, i);
        for (uint32_t k = 0; is_new && !finding && k < spawn->outputs.count; k++)
            finding = *indexes_at(&deps->finding_by_path[came], spawn->outputs.items[k]);
        if (finding && is_new)
            *indexes_at(&collector->finding_by_spawn, i) = finding;
        if (finding && collector->inquiry->findings.items[finding - 1].kind == CAUSE_DEPENDENCY)
            mark_brought(deps, spawn, finding, came);
    }
}

static void link_changes(Deps *deps) {
    Collector *collector = deps->collector;
    vec_each (index, &deps->changes) {
        const InputChange *change = &deps->diff->changes.items[*index];
        Indexes *by_target = &collector->finding_by_target[change_came(change)];
        Id target = owner_of_change(collector, change);
        Id consumer = owner_of_spawn(collector, consumer_of(deps, change));
        uint32_t finding = target == consumer ? 0 : *indexes_at(by_target, target);
        if (!finding && !*indexes_at(by_target, consumer) &&
            !path_is_output(run_str(deps->diff->after, change->origin)))
            finding = *indexes_at(&deps->finding_by_path[change_came(change)], change->origin);
        *indexes_at(&collector->finding_by_change, *index) = finding;
    }
}

void dependencies_find(Collector *collector) {
    Deps deps = {.collector = collector, .diff = collector->inquiry->diff};
    list_changes(&deps);
    renames_find(collector);
    library_forms_find(collector, &deps.changes);
    find_deps(&deps, true);
    for (int came = 0; came < 2; came++)
        for (const Run *run = deps.diff->runs;
             collector->inquiry->findings.count && run <= deps.diff->after; run++)
            follow_deps(&deps, run, came);
    find_deps(&deps, false);
    link_changes(&deps);

    vec_close(&deps.changes);
    vec_close(&deps.finding_by_path[false]);
    vec_close(&deps.finding_by_path[true]);
    vec_close(&deps.read_stamps);
    set_walk_close(&deps.walk);
}
