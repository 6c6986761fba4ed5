// Finds, from the paths and digests of two builds, which dependencies were bumped, renamed or
// changed. Two versions of a package can live side by side, and a log holds only what ran, so it
// takes an action that lost the one and gained the other to show a bump.
#include "../past.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/release.h"
#include "repositories.h"

enum {
    IN_EARLIER = 1 << 0,
    IN_AFTER = 1 << 1,
    // As an input of an action that both builds have.
    CAME = 1 << 2,
    WENT = 1 << 3,
    EDITED = 1 << 4,
    SEVERAL_BUMPS = 1 << 5,
    IS_TOOLCHAIN = 1 << 6,
};

typedef struct {
    uint64_t package_key;
    Id package, version, repository;
    unsigned marks;
    bool has_neighbours;
} Seen;

typedef struct {
    Updates *updates;
    const Diff *diff;
    Pool *pool;
    Indexes repositories;         // Ids, as they were met
    Indexes marks_by_repository;  // by Id
    Indexes reader_by_repository; // a spawn whose inputs from there changed
    VEC(Seen) releases;
    Map release_by_key; // index + 1
} Survey;

static uint64_t package_key(Release release) {
    return hash_pair(hash_str(release.package), release.family.size ? hash_str(release.family) : 0);
}

static uint64_t release_key(uint64_t package, Str version) {
    return hash_pair(package, hash_str(version));
}

static unsigned marks_of(Survey *survey, Id repository) {
    return *indexes_at(&survey->marks_by_repository, repository);
}

static Id mark_repository(Survey *survey, Str path, unsigned marks) {
    Id repository = pool_intern(survey->pool, path_repository(path));
    if (repository && !marks_of(survey, repository))
        vec_push(&survey->repositories, repository);
    *indexes_at(&survey->marks_by_repository, repository) |= marks;
    return repository;
}

static Id mark_path(Survey *survey, Id id, unsigned marks) {
    Str path = pool_str(survey->pool, id);
    Id repository = mark_repository(survey, path, marks);
    Release release = release_of_path(path);
    if (!release.version.size)
        return repository;
    uint64_t package = package_key(release);
    uint32_t *slot = map_slot(&survey->release_by_key, release_key(package, release.version));
    if (!*slot) {
        vec_push(&survey->releases, (Seen){package, pool_intern(survey->pool, release.package),
                                           pool_intern(survey->pool, release.version), repository,
                                           0, release.has_neighbours});
        *slot = (uint32_t)survey->releases.count;
    }
    Seen *seen = &survey->releases.items[*slot - 1];
    seen->marks |= marks;
    // The repository that the action reads it from is the one that users know.
    if ((marks & (CAME | WENT)) && repository)
        seen->repository = repository;
    return repository;
}

static void mark_changes(Survey *survey) {
    vec_each (change, &survey->diff->changes) {
        Str origin = pool_str(survey->pool, change->origin);
        bool rewritten = !CAME_OR_WENT(change);
        if (file_is_runtime_litter(origin) || (rewritten && path_is_output(origin)))
            continue;
        Id repository = mark_path(survey, change->origin,
                                  rewritten                 ? EDITED
                                  : change->after == ABSENT ? WENT
                                                            : CAME);
        *indexes_at(&survey->reader_by_repository, repository) = change->consumer;
    }
    vec_each (finding, &survey->updates->inquiry->findings)
        if (finding->kind == CAUSE_TOOLCHAIN && finding->what.kind == DIFFERENCE_INPUT)
            mark_repository(survey, pool_str(survey->pool, finding->what.name), IS_TOOLCHAIN);
}

static bool is_toolchain(Survey *survey, Id repository) {
    return repository && ((marks_of(survey, repository) & IS_TOOLCHAIN) ||
                          repository_is_toolchain(pool_str(survey->pool, repository)));
}

static uint32_t add_update(Survey *survey, Update update) {
    Inquiry *inquiry = survey->updates->inquiry;
    arena_push(inquiry->arena, &inquiry->updates, update);
    return (uint32_t)inquiry->updates.count;
}

static uint32_t *update_of(Survey *survey, Id repository) {
    return indexes_at(&survey->updates->by_repository, repository);
}

// A repository's other files go with a bump only if it is the only one there.
static void give_repository(Survey *survey, Id repository, uint32_t update) {
    uint32_t *own = update_of(survey, repository);
    if (*own && *own != update)
        *indexes_at(&survey->marks_by_repository, repository) |= SEVERAL_BUMPS;
    *own = !repository || (marks_of(survey, repository) & SEVERAL_BUMPS) ? 0 : update;
}

static void add_bump(Survey *survey, const Seen *old, const Seen *new) {
    uint32_t update = add_update(survey, (Update){new->repository, old->repository, new->package,
                                                  old->version, new->version, false, 0});
    const Seen *sides[] = {old, new};
    for (size_t i = 0; i < 2; i++) {
        uint64_t key = release_key(new->package_key, pool_str(survey->pool, sides[i]->version));
        *map_slot(&survey->updates->by_release, key) = update;
        if (!new->has_neighbours || old->repository != new->repository)
            give_repository(survey, sides[i]->repository, update);
    }
}

static bool is_unclaimed(Survey *survey, const Seen *seen, unsigned mask, unsigned marks) {
    uint64_t key = release_key(seen->package_key, pool_str(survey->pool, seen->version));
    return (seen->marks & mask) == marks && !is_toolchain(survey, seen->repository) &&
           !map_get(&survey->updates->by_release, key);
}

static void find_bumps(Survey *survey, unsigned old_marks, unsigned new_marks) {
    Map old_by_package = {0};
    vec_each (seen, &survey->releases)
        if (is_unclaimed(survey, seen, old_marks | new_marks, old_marks))
            *map_slot(&old_by_package, seen->package_key) =
                (uint32_t)(seen - survey->releases.items) + 1;
    vec_each (seen, &survey->releases) {
        uint32_t old = map_get(&old_by_package, seen->package_key);
        if (old && is_unclaimed(survey, seen, old_marks | new_marks, new_marks))
            add_bump(survey, &survey->releases.items[old - 1], seen);
    }
    map_close(&old_by_package);
}

static void add_renames(Survey *survey) {
    Indexes gone = {0}, fresh = {0};
    vec_each (repository, &survey->repositories) {
        unsigned marks = marks_of(survey, *repository);
        if (*update_of(survey, *repository) || is_toolchain(survey, *repository))
            continue;
        if (!(marks & IN_AFTER))
            *indexes_at(&gone, *repository) = marks & WENT ? GONE_FROM_ACTION : GONE;
        else if (!(marks & IN_EARLIER) || (marks & (CAME | WENT | EDITED)) == CAME)
            vec_push(&fresh, *repository);
    }
    Renames renames = gone.count && fresh.count ? updates_pair_renamed(survey->diff, &gone, &fresh)
                                                : (Renames){0};
    vec_each (rename, &renames) {
        uint32_t update = add_update(survey, *rename);
        *update_of(survey, rename->repository) = update;
        *update_of(survey, rename->old_repository) = update;
    }
    vec_close(&renames);
    vec_close(&gone);
    vec_close(&fresh);
}

// A file that changed although its repository was not fetched is one that the user edits, behind a
// local_repository or an override. One that came or went may only be a new dependency.
static void add_changed(Survey *survey) {
    const Inquiry *inquiry = survey->updates->inquiry;
    vec_each (repository, &survey->repositories) {
        unsigned marks = marks_of(survey, *repository);
        if (!(marks & (EDITED | CAME | WENT)) || (marks & SEVERAL_BUMPS && !(marks & EDITED)) ||
            *update_of(survey, *repository) || is_toolchain(survey, *repository))
            continue;
        const Action *reader =
            &inquiry->actions[*indexes_at(&survey->reader_by_repository, *repository)];
        Fetching fetching = fetching_since(inquiry, past_baseline(inquiry, reader),
                                           pool_str(survey->pool, *repository));
        bool had_both = (marks & IN_EARLIER) && (marks & IN_AFTER);
        if (marks & EDITED ? !fetching.left_alone : fetching.build && had_both)
            *update_of(survey, *repository) = add_update(
                survey, (Update){.repository = *repository, .old_repository = *repository});
    }
}

static bool has_external_work(const Diff *diff) {
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        const List *outputs = &diff->after->spawns.items[i].outputs;
        if (!diff->comparisons[i].baseline && outputs->count &&
            path_repository(run_str(diff->after, outputs->items[0])).size)
            return true;
    }
    return false;
}

void updates_find(Updates *updates) {
    const Diff *diff = updates->inquiry->diff;
    Survey survey = {.updates = updates, .diff = diff, .pool = diff->after->pool};
    mark_changes(&survey);
    if (survey.repositories.count || survey.releases.count ||
        (diff->run_count > 1 && has_external_work(diff))) {
        for (const Run *run = diff->runs; run <= diff->after; run++)
            vec_each (file, &run->files)
                mark_path(&survey, file->path, run == diff->after ? IN_AFTER : IN_EARLIER);
        find_bumps(&survey, WENT, CAME);
        // What only a bumped package uses has no action in both builds.
        if (updates->inquiry->updates.count)
            find_bumps(&survey, IN_EARLIER, IN_AFTER);
        add_renames(&survey);
        add_changed(&survey);
    }
    vec_close(&survey.repositories);
    vec_close(&survey.marks_by_repository);
    vec_close(&survey.reader_by_repository);
    vec_close(&survey.releases);
    map_close(&survey.release_by_key);
}

uint32_t updates_lookup(Updates *updates, Str path) {
    Release release = release_of_path(path);
    uint32_t update = 0;
    if (release.version.size)
        update = map_get(&updates->by_release, release_key(package_key(release), release.version));
    if (update)
        return update;
    return *indexes_at(&updates->by_repository,
                       pool_find(updates->inquiry->after->pool, path_repository(path)));
}

void updates_close(Updates *updates) {
    map_close(&updates->by_release);
    vec_close(&updates->by_repository);
}
