#include "bzwhy/read/read.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/base/pool_ring.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/read/action_cache.h"
#include "sources.h"

typedef struct {
    Sources *sources;
    Run *run;
    PoolSeat *seat;
    Task task;
    SourceKind kind;
    bool ok;
    Error error;
} Job;

// Operands, and the Run for each.
typedef struct {
    Sources *sources;
    Run *runs;
    size_t count;
    Caches *caches;
} Builds;

static void job_run(void *argument) {
    Job *job = argument;
    Pool *common = job->run->pool;
    job->run->pool = job->seat->pool;
    job->ok = sources_read(job->sources, job->kind, job->run, &job->error);
    pool_ring_leave(job->seat);
    if (job->run->pool != common)
        run_move_to_pool(job->run, common, job->seat->common_ids.items);
}

static bool read_batch(Job *jobs, size_t count, Pool *pool, Error *error) {
    PoolRing ring;
    pool_ring_init(&ring, pool, count);
    for (size_t i = 0; i < count; i++) {
        jobs[i].seat = &ring.seats[i];
        if (i > 0 && !task_start(&jobs[i].task, job_run, &jobs[i]))
            pool_ring_skip(jobs[i].seat);
    }
    job_run(&jobs[0]);
    for (Job *job = jobs + 1; job < jobs + count; job++)
        task_finish(&job->task);
    pool_ring_close(&ring);
    for (Job *job = jobs; job < jobs + count; job++)
        if (!job->ok)
            return error_set(error, "%s", job->error.message);
    return true;
}

static bool read_all(Builds builds, SourceKind kind, Error *error) {
    for (size_t next = 0; next < builds.count;) {
        Job jobs[POOL_RING_SEATS];
        size_t batch = 0;
        for (; batch < POOL_RING_SEATS && next < builds.count; batch++, next++)
            jobs[batch] =
                (Job){.sources = &builds.sources[next], .kind = kind, .run = &builds.runs[next]};
        if (!read_batch(jobs, batch, builds.runs[0].pool, error))
            return false;
    }
    return true;
}

// Logs are partial, so any older one helps. Of the other kinds only the last two count.
static bool can_compare(Builds builds, SourceKind kind) {
    const Sources *after = &builds.sources[builds.count - 1];
    for (size_t i = 0; kind == SOURCE_LOG && i + 1 < builds.count; i++)
        if (builds.sources[i].of[kind].path)
            return after->of[kind].path;
    return after->of[kind].path && after[-1].of[kind].path;
}

static bool choose_kind(Builds builds, SourceKind *kind, Error *error) {
    const Sources *after = &builds.sources[builds.count - 1];
    *kind = sources_best(after);
    if (builds.count == 1)
        return true;
    for (SourceKind shared = SOURCE_LOG; shared <= SOURCE_ACTION_CACHE; shared++) {
        if (can_compare(builds, shared)) {
            *kind = shared;
            return true;
        }
    }
    // An --explain file needs no baseline, and the older build's options alone are worth having.
    bool options = after[-1].of[SOURCE_EVENTS].path || after[-1].of[SOURCE_EXPLAIN].path;
    if (after->of[SOURCE_LOG].path && (options || after[-1].of[SOURCE_PROFILE].path))
        *kind = SOURCE_LOG;
    else if (after->of[SOURCE_EXPLAIN].path)
        *kind = SOURCE_EXPLAIN;
    else if (after->of[SOURCE_PROFILE].path)
        *kind = SOURCE_PROFILE;
    else if (after->of[SOURCE_EVENTS].path && (options || after[-1].of[SOURCE_LOG].path))
        *kind = SOURCE_EVENTS;
    else if (after->unread || after[-1].unread)
        return error_set(error, "%s", after->unread ? after->unread : after[-1].unread);
    else
        return error_set(error, "cannot compare %s (%s) with %s (%s); give two of one kind",
                         source_kind_name(sources_best(after - 1)), after[-1].operand,
                         source_kind_name(*kind), after->operand);
    return true;
}

static bool state_misses(Builds builds, Error *error) {
    const Sources *after = &builds.sources[builds.count - 1];
    if (!after->of[SOURCE_ACTION_CACHE].path || !after[-1].of[SOURCE_ACTION_CACHE].path)
        return true;
    Run old, new;
    run_init(&old, builds.runs->pool, "");
    run_init(&new, builds.runs->pool, "");
    bool ok = sources_read_action_cache(after - 1, &old, error) &&
              sources_read_action_cache(after, &new, error);
    if (ok)
        action_cache_state_misses(&old, &new, builds.runs, builds.count);
    run_close(&old);
    run_close(&new);
    return ok;
}

static bool read_caches(const Sources *after, Run *run, Caches *caches, Error *error) {
    EntrySource older, newer;
    return caches_add(caches, after[-1].of[SOURCE_CACHE].path, &older, error) &&
           caches_add(caches, after->of[SOURCE_CACHE].path, &newer, error) &&
           entries_read_pair(&older, &newer, run - 1, run, error);
}

static bool read_builds(Builds builds, Error *error) {
    SourceKind kind;
    if (!choose_kind(builds, &kind, error) || !read_all(builds, kind, error))
        return false;
    const Sources *after = &builds.sources[builds.count - 1];
    Run *run = &builds.runs[builds.count - 1];
    if (builds.count == 1)
        return kind != SOURCE_CACHE ||
               error_set(error, "%s is a cache, which holds many builds", after->operand);
    // Descriptions do not identify actions, so an --explain file or a profile is no baseline.
    bool described = kind == SOURCE_EXPLAIN || kind == SOURCE_PROFILE;
    for (Run *older = builds.runs; described && older < run; older++)
        older->spawns.count = 0;
    if (kind == SOURCE_CACHE)
        return read_caches(after, run, builds.caches, error);
    return kind != SOURCE_LOG || state_misses(builds, error);
}

static bool open_builds(Builds *builds, const char *const *paths, Progress *progress,
                        Error *error) {
    builds->sources = memory_alloc(builds->count, sizeof *builds->sources);
    for (size_t i = 0; i < builds->count; i++)
        if (!sources_open(&builds->sources[i], paths[i], progress, error))
            return false;
    return true;
}

static void close_builds(Builds *builds) {
    for (size_t i = 0; i < builds->count; i++)
        sources_close(&builds->sources[i]);
    free(builds->sources);
}

bool read_run(const char *path, Run *run, Progress *progress, Error *error) {
    Builds builds = {.runs = run, .count = 1};
    bool ok = open_builds(&builds, &path, progress, error) && read_builds(builds, error);
    close_builds(&builds);
    return ok;
}

static bool read_keys(Evidence *evidence, EvidenceRequest request, Error *error) {
    if (request.count != 2)
        return error_set(error, "give two keys to compare, or look at one with `bzwhy show KEY`");
    for (size_t i = 0; i < request.count; i++) {
        Str key;
        EntrySource cache;
        if (!caches_is_key(request.operands[i], &key))
            return error_set(error, "%s is not a key, and a key can be compared only with another",
                             request.operands[i]);
        if (!caches_find(&evidence->caches, key, &cache, error) ||
            !entries_read_key(&cache, key, &evidence->runs.items[i], error))
            return false;
    }
    const Run *runs = evidence->runs.items;
    return runs[0].spawns.items->key != runs[1].spawns.items->key ||
           error_set(error, "the two keys are the same");
}

static bool read_alone(Evidence *evidence, Builds builds, Error *error) {
    Sources *sources = builds.sources;
    SourceKind kind = sources_best(sources);
    if (kind == SOURCE_ACTION_CACHE) {
        kind = sources->of[SOURCE_EXPLAIN].path   ? SOURCE_EXPLAIN
               : sources->of[SOURCE_PROFILE].path ? SOURCE_PROFILE
                                                  : SOURCE_EVENTS;
        if (!sources->of[kind].path)
            return error_set(error,
                             "%s is an action cache, which keeps only the latest state of each "
                             "action; give a copy from before the build too",
                             sources->of[SOURCE_ACTION_CACHE].path);
    }
    if (kind != SOURCE_CACHE)
        return read_all(builds, kind, error);

    Run after;
    run_init(&after, builds.runs->pool, sources->operand);
    vec_push(&evidence->runs, after);
    Run *runs = evidence->runs.items;
    EntrySource cache;
    if (!sources_read(sources, kind, &runs[1], error) ||
        !caches_add(&evidence->caches, sources->of[kind].path, &cache, error))
        return false;
    int64_t since = (int64_t)(uint32_t)runs[1].build.start_seconds.value * 1000;
    return entries_read_latest(&cache, since, &runs[0], &runs[1], error);
}

// A cache that a build used may hold its outputs, if it is on this machine.
static void add_used_caches(Caches *caches, const Sources *sources, const Build *build) {
    Error ignored;
    if (sources->of[SOURCE_CACHE].path)
        caches_add(caches, sources->of[SOURCE_CACHE].path, NULL, &ignored);
    const char *value = option_value(cache_options_find(&build->options, "disk_cache"));
    Str path = str(value ? value : "");
    const char *base = str_skip(&path, "~/")  ? getenv("HOME")
                       : str_skip(&path, "/") ? ""
                                              : build->workspace;
    if (value && base)
        caches_add(caches, arena_printf(&caches->arena, "%s/%s", base, path.data), NULL, &ignored);
}

bool evidence_open(Evidence *evidence, EvidenceRequest request, Pool *pool, Error *error) {
    *evidence = (Evidence){0};
    vec_reserve(&evidence->runs, request.count + 1);
    bool keys = false;
    for (size_t i = 0; i < request.count; i++) {
        Str key;
        keys |= caches_is_key(request.operands[i], &key);
        run_init(&evidence->runs.items[evidence->runs.count++], pool, request.operands[i]);
    }
    if (request.cache && !caches_add(&evidence->caches, request.cache, NULL, error))
        return false;
    if (keys || !request.count)
        return !keys || read_keys(evidence, request, error);

    Builds builds = {
        .runs = evidence->runs.items, .count = request.count, .caches = &evidence->caches};
    bool ok =
        open_builds(&builds, request.operands, request.progress, error) &&
        (builds.count == 1 ? read_alone(evidence, builds, error) : read_builds(builds, error));
    for (size_t i = 0; ok && i < builds.count; i++)
        add_used_caches(&evidence->caches, &builds.sources[i], &builds.runs[i].build);
    close_builds(&builds);
    return ok;
}

void evidence_close(Evidence *evidence) {
    vec_each (run, &evidence->runs)
        run_close(run);
    vec_close(&evidence->runs);
    caches_close(&evidence->caches);
}
