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

static bool any_moved(const Diff *diff) {
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        const Spawn *before = diff->comparisons[i].baseline;
        if (before && diff_has_moved(diff, before, &diff->after->spawns.items[i]))
            return true;
    }
    return false;
}

Diff *diff_start(const Run *runs, size_t count) {
    Diff *diff = memory_alloc(1, sizeof *diff);
    *diff = (Diff){.runs = runs, .after = &runs[count - 1], .run_count = count};
    diff->tables = memory_alloc(1, sizeof *diff->tables);
    diff->comparisons = memory_alloc(diff->after->spawns.count, sizeof *diff->comparisons);
    vec_push(&diff->deltas, (Delta){0});
    index_paths(diff);
    pair_spawns(diff);
    diff->tables->any_moved = any_moved(diff);
    diff->tables->sets = compare_inputs_start(diff);
    return diff;
}

void diff_finish(Diff *diff) {
    compare_commands(diff);
    compare_outputs(diff);
    compare_inputs_finish(diff->tables->sets);
    find_origins(diff);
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
    arena_close(&tables->delta_arena);
    free(tables);
    free(diff->comparisons);
    vec_close(&diff->differences);
    vec_close(&diff->changes);
    vec_close(&diff->deltas);
    arena_close(&diff->arena);
    free(diff);
}
