// A repository's canonical name is in the path of its every file, and changes with the way that it
// is declared. Its earlier self has the same short name, or the same files.
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/bazel/repository_name.h"
#include "repositories.h"

typedef struct {
    Id old;
    bool same_name;
    uint32_t files, same, different;
} Match;

typedef struct {
    const Diff *diff;
    Indexes *gone;
    Map repository_by_contents;  // by a source's inner path and digest
    Map digest_by_source;        // + 1; by its repository and inner path
    VEC(Match) matches;          // one for each fresh repository
    Indexes match_by_repository; // index + 1
} Search;

// The repository of an external source, or 0, and a hash of its path in there.
static Id locate(const Run *run, const File *file, uint64_t *inner) {
    Str path = run_str(run, file->path), repository = path_repository(path);
    if (!repository.size || path_is_output(path))
        return 0;
    *inner = hash_str(str_from(path, (size_t)(repository.data - path.data) + repository.size));
    return pool_find(run->pool, repository);
}

static void index_gone(Search *search, const Run *run) {
    vec_each (file, &run->files) {
        uint64_t inner;
        Id repository = locate(run, file, &inner);
        uint32_t gone = repository ? *indexes_at(search->gone, repository) : 0;
        if (gone)
            *map_slot(&search->digest_by_source, hash_pair(inner, repository)) = file->digest + 1;
        if (gone == GONE_FROM_ACTION && file->digest)
            *map_slot(&search->repository_by_contents, hash_pair(inner, file->digest)) = repository;
    }
}

static uint64_t short_name_of(const Search *search, Id repository) {
    return hash_str(repository_short_name(run_str(search->diff->after, repository)));
}

static void match_names(Search *search, const Indexes *fresh) {
    Map gone_by_name = {0};
    for (Id id = 1; id < search->gone->count; id++) {
        uint32_t gone = search->gone->items[id];
        Id *slot = gone ? map_slot(&gone_by_name, short_name_of(search, id)) : NULL;
        if (slot && (!*slot || gone == GONE_FROM_ACTION))
            *slot = id;
    }
    vec_each (repository, fresh) {
        Id old = map_get(&gone_by_name, short_name_of(search, *repository));
        vec_push(&search->matches, (Match){.old = old, .same_name = old != 0});
        *indexes_at(&search->match_by_repository, *repository) = (uint32_t)search->matches.count;
    }
    map_close(&gone_by_name);
}

static void match_contents(Search *search, Match *match, const File *file, uint64_t inner) {
    if (!match->old)
        match->old = map_get(&search->repository_by_contents, hash_pair(inner, file->digest));
}

static void compare_file(Search *search, Match *match, const File *file, uint64_t inner) {
    uint32_t digest = map_get(&search->digest_by_source, hash_pair(inner, match->old));
    match->files++;
    match->same += digest == file->digest + 1;
    match->different += digest && digest != file->digest + 1;
}

static void visit_fresh(Search *search, void (*visit)(Search *, Match *, const File *, uint64_t)) {
    vec_each (file, &search->diff->after->files) {
        uint64_t inner;
        Id repository = locate(search->diff->after, file, &inner);
        uint32_t index = repository ? *indexes_at(&search->match_by_repository, repository) : 0;
        if (index)
            visit(search, &search->matches.items[index - 1], file, inner);
    }
}

static bool is_rename(const Search *search, const Match *match) {
    bool same_files = match->same && !match->different;
    if (!match->same_name)
        return same_files && match->same * 2 > match->files;
    return same_files || search->gone->items[match->old] == GONE_FROM_ACTION;
}

Renames updates_pair_renamed(const Diff *diff, Indexes *gone, const Indexes *fresh) {
    Search search = {.diff = diff, .gone = gone};
    for (const Run *run = diff->runs; run < diff->after; run++)
        index_gone(&search, run);
    match_names(&search, fresh);
    visit_fresh(&search, match_contents);
    visit_fresh(&search, compare_file);
    Renames renames = {0};
    vec_each (match, &search.matches)
        if (match->old && is_rename(&search, match))
            vec_push(&renames, (Update){.repository = fresh->items[match - search.matches.items],
                                        .old_repository = match->old,
                                        .same_files = !match->different});
    map_close(&search.repository_by_contents);
    map_close(&search.digest_by_source);
    vec_close(&search.matches);
    vec_close(&search.match_by_repository);
    return renames;
}
