// Follows each changed input back to the spawn or the source file that it comes from: through
// tree artifacts and symlink actions by path, and by digest through the links that no log records.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "tables.h"

enum { MOST_LINKS = 64 };

typedef struct {
    Diff *diff;
    Indexes target_by_link;
    Map path_by_digest; // of sources and spawns' outputs; built when first needed
    // The last earlier Run, + 1, with this path and digest: of all, and of those in AFTER's mode.
    Map run_by_file, run_in_mode_by_file;
} Origins;

static uint64_t named_digest(const Run *run, Id digest, Id path) {
    Str name = path_base(run_str(run, path));
    return hash_pair(hash_str(name), digest);
}

static void index_digests(Origins *origins) {
    Diff *diff = origins->diff;
    vec_each (file, &diff->after->files) {
        bool produced = diff_producer(diff, file->path) != ABSENT;
        if (!file->digest || !file->path ||
            (!produced && path_is_output(run_str(diff->after, file->path))))
            continue;
        uint64_t keys[] = {file->digest, named_digest(diff->after, file->digest, file->path)};
        for (size_t i = 0; i < 2; i++) {
            // A source beats a copy of it.
            Id *path = map_slot(&origins->path_by_digest, keys[i]);
            if (!*path || !produced)
                *path = file->path;
        }
    }
}

// The spawn that wrote `path` or a directory above it.
static uint32_t find_producer(Diff *diff, Id id) {
    uint32_t producer = diff_producer(diff, id);
    Str path = run_str(diff->after, id);
    while (producer == ABSENT && path_is_output(path = path_directory(path)))
        producer = diff_producer(diff, pool_find(diff->after->pool, path));
    return producer;
}

static Id follow_digest(Origins *origins, const InputChange *change, Id path) {
    Diff *diff = origins->diff;
    if (change->after == ABSENT || change->after == 0)
        return 0;
    if (origins->path_by_digest.count == 0)
        index_digests(origins);
    Id found = map_get(&origins->path_by_digest, named_digest(diff->after, change->after, path));
    if (!found)
        found = map_get(&origins->path_by_digest, change->after);
    // The consumer itself, or what follows it, may have copied the file.
    uint32_t producer = diff_producer(diff, found);
    bool is_link = str_contains(run_str(diff->after, path), ".runfiles/") ||
                   str_contains(run_str(diff->after, path), "/_solib_");
    return producer == ABSENT || is_link || producer < change->consumer ? found : 0;
}

// A runfile that nothing else accounts for is a source, at its place below the repository's name.
static Id follow_place(Diff *diff, Str place) {
    Pool *pool = diff->after->pool;
    Str inner = place;
    Str repository = str_cut(&inner, '/');
    if (inner.size == 0)
        return 0;
    bool external = str_contains(repository, "+") || str_contains(repository, "~") ||
                    str_is(repository, "bazel_tools");
    if (!external)
        return pool_intern(pool, inner);
    Text *path = &diff->tables->text;
    text_truncate(path, 0);
    text_printf(path, "external/%.*s", STR_ARG(place));
    return pool_intern(pool, text_str(path));
}

static Id follow_link(Origins *origins, const InputChange *change, Id id) {
    Diff *diff = origins->diff;
    Id target = *indexes_at(&origins->target_by_link, id);
    if (!target)
        target = follow_digest(origins, change, id);
    Str tree, place;
    if (!target && path_split_runfiles(run_str(diff->after, id), &tree, &place))
        target = follow_place(diff, place);
    return target;
}

// Whether the symlink points somewhere else now, rather than at a file that changed.
static bool is_unchanged_source(const Origins *origins, const InputChange *change) {
    uint32_t last = map_get(&origins->run_by_file, map_pair(change->origin, change->after));
    return last == (uint32_t)(change->baseline_run - origins->diff->runs) + 1;
}

static void trace(Origins *origins, InputChange *change) {
    Diff *diff = origins->diff;
    change->origin = change->path;
    change->producer = ABSENT;
    // Bazel's implicit __init__.py files have a place and no path.
    if (!change->path)
        change->origin = follow_place(diff, run_str(diff->after, change->place));
    for (int i = 0; i < MOST_LINKS && path_is_output(run_str(diff->after, change->origin)); i++) {
        change->producer = find_producer(diff, change->origin);
        Id target = change->producer == ABSENT ? follow_link(origins, change, change->origin) : 0;
        if (!target)
            break;
        change->origin = target;
    }
    bool modified = change->before != ABSENT && change->before != change->after;
    if (change->producer == ABSENT && modified && is_unchanged_source(origins, change))
        change->origin = change->path;

    if (change->producer != ABSENT) {
        const Comparison *producer = &diff->comparisons[change->producer];
        bool gone = change->after == ABSENT && diff_producer(diff, change->origin) != ABSENT;
        change->passed_on = !gone && !producer->same_outputs &&
                            change->producer != change->consumer &&
                            !(*diff_roles(diff, change->origin) & PATH_SAME_OUTPUT);
    }
    uint32_t last = map_get(&origins->run_in_mode_by_file, map_pair(change->path, change->after));
    change->stale = last > (uint32_t)(change->baseline_run - diff->runs) + 1;
}

// Only the digests that some change has are indexed.
static void index_earlier_files(Origins *origins) {
    Diff *diff = origins->diff;
    Indexes wanted = {0};
    vec_each (change, &diff->changes)
        if (change->after != ABSENT)
            *indexes_at(&wanted, change->after) = true;
    Str mode = spawns_mode(diff->after);
    for (const Run *run = diff->runs; run < diff->after; run++) {
        uint32_t number = (uint32_t)(run - diff->runs) + 1;
        bool in_mode = !mode.size || str_equal(spawns_mode(run), mode);
        vec_each (file, &run->files) {
            if (file->digest >= wanted.count || !wanted.items[file->digest])
                continue;
            *map_slot(&origins->run_by_file, map_pair(file->path, file->digest)) = number;
            if (in_mode && number > 1)
                *map_slot(&origins->run_in_mode_by_file, map_pair(file->path, file->digest)) =
                    number;
        }
    }
    vec_close(&wanted);
}

void find_origins(Diff *diff) {
    Origins origins = {.diff = diff};
    vec_each (symlink, &diff->after->symlinks)
        *indexes_at(&origins.target_by_link, symlink->path) = symlink->target;
    index_earlier_files(&origins);
    vec_each (change, &diff->changes)
        trace(&origins, change);
    vec_close(&origins.target_by_link);
    map_close(&origins.path_by_digest);
    map_close(&origins.run_by_file);
    map_close(&origins.run_in_mode_by_file);
}
