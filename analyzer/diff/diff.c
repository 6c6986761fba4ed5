#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/rules/spawn.h"
#include "tables.h"

static void index_paths(Diff *diff) {
    for (const Run *run = diff->runs; run <= diff->after; run++)
        vec_each (file, &run->files)
            if (file->path)
                *diff_roles(diff, file->path) |=
                    run == diff->after ? PATH_IN_AFTER : PATH_IN_EARLIER;

    const Run *after = diff->after;
    Indexes *producers = &diff->tables->producer_by_path;
    for (uint32_t i = 0; i < after->spawns.count; i++) {
        const Spawn *spawn = &after->spawns.items[i];
        // Both spawns of a test list test.xml. It belongs to the one that ran the test.
        if (spawn_is_test_report(after, spawn))
            continue;
        vec_each (path, &spawn->outputs)
            *indexes_at(producers, *path) = i + 1;
        vec_each (file, &spawn->produced)
            *indexes_at(producers, after->files.items[*file].path) = i + 1;
    }
    *indexes_at(producers, 0) = 0;
}

Diff *diff_new(const Run *runs, size_t count) {
    Diff *diff = memory_alloc(1, sizeof *diff);
    *diff = (Diff){.runs = runs, .after = &runs[count - 1], .run_count = count};
    diff->tables = memory_alloc(1, sizeof *diff->tables);
    diff->comparisons = memory_alloc(diff->after->spawns.count, sizeof *diff->comparisons);
    vec_push(&diff->deltas, (Delta){0});
    index_paths(diff);
    pair_spawns(diff);
    compare_commands(diff);
    compare_outputs(diff);
    compare_inputs(diff);
    find_origins(diff);
    return diff;
}

void diff_free(Diff *diff) {
    DiffTables *tables = diff->tables;
    vec_close(&tables->neutral_by_id);
    map_close(&tables->neutral_by_hash);
    text_close(&tables->text);
    vec_close(&tables->balance_by_neutral);
    map_close(&tables->difference_by_hash);
    vec_close(&tables->producer_by_path);
    vec_close(&tables->roles_by_path);
    free(tables);
    free(diff->comparisons);
    vec_close(&diff->differences);
    vec_close(&diff->changes);
    vec_close(&diff->deltas);
    arena_close(&diff->arena);
    free(diff);
}

uint32_t diff_producer(Diff *diff, Id path) {
    return *indexes_at(&diff->tables->producer_by_path, path) - 1;
}

bool diff_was_known(Diff *diff, Id path) {
    return *diff_roles(diff, path) & PATH_IN_EARLIER;
}

bool diff_was_up_to_date(Diff *diff, Id path) {
    return (*diff_roles(diff, path) & PATH_IN_AFTER) && diff_producer(diff, path) == ABSENT;
}

uint32_t diff_intern(Diff *diff, Difference difference) {
    uint64_t hash = hash_pair(map_pair(difference.kind, difference.name),
                              map_pair(difference.before, difference.after));
    uint32_t *slot = map_slot(&diff->tables->difference_by_hash, hash);
    if (!*slot) {
        vec_push(&diff->differences, difference);
        *slot = (uint32_t)diff->differences.count;
    }
    diff->differences.items[*slot - 1].repeated &= difference.repeated;
    return *slot - 1;
}

List diff_list(Diff *diff, const Indexes *indexes) {
    return list_copy(&diff->arena, indexes->items, indexes->count);
}

bool diff_same_hash_function(const Run *before, const Run *after) {
    const char *old = before->build.hash_function;
    const char *new = after->build.hash_function;
    return !old || !new || strcmp(old, new) == 0;
}

bool diff_needs_detail(const Diff *diff, size_t spawn) {
    const Comparison *comparison = &diff->comparisons[spawn];
    Id key = diff->after->spawns.items[spawn].key;
    return comparison->baseline && !(key && key == comparison->baseline->key) &&
           diff_same_hash_function(comparison->baseline_run, diff->after);
}
