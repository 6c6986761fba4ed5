// Finds targets that have a new label: each of their actions reads the sources that an action of
// one vanished target read, at the same paths or, if the package moved, with the same contents.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/paths.h"
#include "findings.h"

// Sums over the workspace's sources below a set. 0 if there are none.
typedef struct {
    uint64_t paths, contents;
} Sources;

enum { IN_EARLIER = 1 << 0, IN_AFTER = 1 << 1 };

typedef struct {
    Collector *collector;
    Indexes presence;      // by target
    Map target_by_sources; // of vanished targets; ABSENT if several have them
    bool complete;
} Renames;

static void add_sources(Sources *sum, Sources part) {
    sum->paths += part.paths;
    sum->contents += part.contents;
}

static Sources *sum_sources(const Run *run) {
    Sources *sums = memory_alloc(run->sets.count, sizeof *sums);
    for (size_t i = 1; i < run->sets.count; i++) {
        const FileSet *set = &run->sets.items[i];
        vec_each (index, &set->files) {
            const File *file = &run->files.items[*index];
            Str path = run_str(run, file->path);
            if (path.size && !path_is_output(path) && !path_repository(path).size)
                add_sources(&sums[i], (Sources){hash_str(path), hash_pair(hash_str(path_base(path)),
                                                                          file->digest)});
        }
        vec_each (member, &set->sets)
            add_sources(&sums[i], sums[*member]);
        vec_each (tree, &set->trees)
            add_sources(&sums[i], sums[run->trees.items[*tree].files]);
    }
    return sums;
}

static uint32_t *presence_of(Renames *renames, const Spawn *spawn) {
    return indexes_at(&renames->presence, owner_of_spawn(renames->collector, spawn));
}

static size_t count_paired(const Diff *diff) {
    size_t paired = 0;
    for (size_t i = 0; i < diff->after->spawns.count; i++)
        paired += diff->comparisons[i].baseline != NULL;
    return paired;
}

// An incremental log lacks most targets, so there only a dependent can tell that one is gone.
static bool after_is_complete(const Diff *diff) {
    size_t most = 0;
    for (const Run *run = diff->runs; run < diff->after; run++)
        most = run->spawns.count > most ? run->spawns.count : most;
    return count_paired(diff) * 2 > most;
}

static bool is_gone(const Renames *renames, Id target) {
    return renames->complete || *indexes_at(&renames->collector->was_dropped, target);
}

static void index_vanished(Renames *renames, const Run *run, bool gone) {
    Collector *collector = renames->collector;
    Sources *sums = NULL;
    vec_each (spawn, &run->spawns) {
        Id target = owner_of_spawn(collector, spawn);
        if (!target || *presence_of(renames, spawn) != IN_EARLIER ||
            is_gone(renames, target) != gone)
            continue;
        sums = sums ? sums : sum_sources(run);
        uint64_t keys[] = {sums[spawn->inputs].paths, sums[spawn->inputs].contents};
        for (size_t i = 0; i < COUNT_OF(keys) && keys[i]; i++) {
            Id *slot = map_slot(&renames->target_by_sources, hash_pair(spawn->mnemonic, keys[i]));
            *slot = !*slot || *slot == target ? target : ABSENT;
        }
    }
    free(sums);
}

static void match_new_targets(Renames *renames, Indexes *old_by_new) {
    const Run *after = renames->collector->inquiry->after;
    Sources *sums = sum_sources(after);
    vec_each (spawn, &after->spawns) {
        Sources sources = sums[spawn->inputs];
        if (*presence_of(renames, spawn) != IN_AFTER || !sources.paths)
            continue;
        Id old = map_get(&renames->target_by_sources, hash_pair(spawn->mnemonic, sources.paths));
        if (!old)
            old =
                map_get(&renames->target_by_sources, hash_pair(spawn->mnemonic, sources.contents));
        Id *slot = indexes_at(old_by_new, owner_of_spawn(renames->collector, spawn));
        *slot = old && (!*slot || *slot == old) ? old : ABSENT;
    }
    free(sums);
}

static void record(Renames *renames) {
    Collector *collector = renames->collector;
    const Run *after = collector->inquiry->after;
    Indexes old_by_new = {0};
    match_new_targets(renames, &old_by_new);
    for (uint32_t i = 0; i < after->spawns.count; i++) {
        Id target = owner_of_spawn(collector, &after->spawns.items[i]);
        Id old = *indexes_at(&old_by_new, target);
        if (!target || !old || old == ABSENT || str_starts(run_str(after, target), "@"))
            continue;
        if (!is_gone(renames, old)) {
            *indexes_at(&collector->twin_by_spawn, i) = old;
            continue;
        }
        Difference what = {DIFFERENCE_DEPENDENCY, .before = old, .after = target};
        uint32_t finding = findings_intern(collector, CAUSE_DEPENDENCY, what, i) + 1;
        *indexes_at(&collector->finding_by_target[true], target) = finding;
        *indexes_at(&collector->finding_by_target[false], old) = finding;
        *indexes_at(&collector->finding_by_spawn, i) = finding;
    }
    vec_close(&old_by_new);
}

void renames_find(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    if (count_paired(diff) == diff->after->spawns.count)
        return;
    Renames renames = {.collector = collector};
    bool any_new = false;
    for (const Run *run = diff->runs; run <= diff->after; run++)
        vec_each (spawn, &run->spawns) {
            uint32_t *presence = presence_of(&renames, spawn);
            *presence |= run == diff->after ? IN_AFTER : IN_EARLIER;
            any_new |= *presence == IN_AFTER;
        }
    renames.complete = after_is_complete(diff);
    // Those that are known to be gone come last, so that they win.
    for (int gone = 0; any_new && gone < 2; gone++) {
        for (const Run *run = diff->runs; run < diff->after; run++)
            index_vanished(&renames, run, gone);
        if (renames.target_by_sources.count)
            record(&renames);
        map_close(&renames.target_by_sources);
    }
    vec_close(&renames.presence);
}
