// Compares what each spawn wrote with what its baseline wrote.
#include "tables.h"

static void compare_spawn(Diff *diff, const Spawn *spawn, Comparison *comparison,
                          Indexes *file_by_path) {
    const File *old_files = comparison->baseline_run->files.items;
    List old = comparison->baseline->produced;
    vec_each (file, &old)
        *indexes_at(file_by_path, old_files[*file].path) = *file;

    uint32_t matched = 0;
    vec_each (index, &spawn->produced) {
        const File *file = &diff->after->files.items[*index];
        uint32_t before = *indexes_at(file_by_path, file->path);
        matched += before != 0;
        if (before && old_files[before].digest == file->digest)
            *diff_roles(diff, file->path) |= PATH_SAME_OUTPUT;
        // Only Bazel reads a dependency list, which may hold the sandbox's path.
        else if (!comparison->changed_output && !str_ends(run_str(diff->after, file->path), ".d"))
            comparison->changed_output = file->path;
    }
    if (!comparison->changed_output && matched < old.count)
        comparison->changed_output = spawn->outputs.count ? spawn->outputs.items[0] : 0;
    comparison->same_outputs = !comparison->changed_output;

    vec_each (file, &old)
        *indexes_at(file_by_path, old_files[*file].path) = 0;
}

void compare_outputs(Diff *diff) {
    Indexes file_by_path = {0};
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        const Spawn *spawn = &diff->after->spawns.items[i];
        Comparison *comparison = &diff->comparisons[i];
        // Failures list no outputs, and neither do cache hits in Bazel 6.
        if (comparison->baseline && comparison->baseline->produced.count && spawn->produced.count &&
            diff_same_hash_function(comparison->baseline_run, diff->after))
            compare_spawn(diff, spawn, comparison, &file_by_path);
    }
    vec_close(&file_by_path);
}
