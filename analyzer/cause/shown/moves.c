// Pairs the files that went with those that came: by contents, or else by name, since moving a file
// often means editing its package line.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/map.h"
#include "bzwhy/bazel/paths.h"
#include "shown.h"

// The digests of the files themselves: a change may have that of an object that stood for one.
static void index_digests(const Diff *diff, Indexes *digest_by_path) {
    for (const Run *run = diff->runs; run <= diff->after; run++)
        vec_each (file, &run->files)
            *indexes_at(digest_by_path, file->path) = file->digest;
}

static uint64_t key_of(const Run *run, Indexes *digest_by_path, const BuildChange *file,
                       bool by_name) {
    return by_name ? hash_str(path_base(str(file->name)))
                   : *indexes_at(digest_by_path, pool_find(run->pool, str(file->name)));
}

void moves_note(const Group *group, Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    const BuildChanges *files = &diagnosis->changes;
    Note note = {.kind = NOTE_FILES_MOVED};
    Indexes digest_by_path = {0}, is_paired = {0};
    for (int by_name = 0; by_name < 2; by_name++) {
        Map went = {0};
        for (uint32_t i = 0; i < files->count; i++) {
            if (files->items[i].after || *indexes_at(&is_paired, i))
                continue;
            if (!digest_by_path.count)
                index_digests(group->inquiry->diff, &digest_by_path);
            *map_slot(&went, key_of(run, &digest_by_path, &files->items[i], by_name)) = i + 1;
        }
        for (uint32_t i = 0; went.count && i < files->count; i++) {
            const BuildChange *file = &files->items[i];
            uint64_t key = file->before ? 0 : key_of(run, &digest_by_path, file, by_name);
            uint32_t old = key ? map_get(&went, key) : 0;
            if (!old || *indexes_at(&is_paired, i) || !indexes_visit(&is_paired, old - 1, true))
                continue;
            *indexes_at(&is_paired, i) = true;
            arena_push(group->inquiry->arena, &note.changes,
                       (BuildChange){.kind = CHANGE_FILE,
                                     .name = file->name,
                                     .before = files->items[old - 1].name,
                                     .after = file->name});
        }
        map_close(&went);
    }
    if (note.changes.count)
        note_add(group, diagnosis, note);
    vec_close(&is_paired);
    vec_close(&digest_by_path);
}
