#include "bzwhy/record/ingest.h"

#include <unistd.h>

#include "base_state.h"
#include "bzwhy/base/units.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/migrate.h"
#include "bzwhy/history/params.h"
#include "bzwhy/history/prune.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/repair.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/history/summary.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/model/mask.h"
#include "bzwhy/read/events.h"
#include "bzwhy/read/log.h"
#include "compiler.h"
#include "evictions.h"
#include "refetches.h"
#include "shell_marks.h"
#include "timing.h"

// A log that kills whoever reads it must not block the queue for ever.
enum { MOST_ATTEMPTS = 3 };

static bool read_log(const char *path, Run *run, Error *error) {
    Stream *stream = stream_open(path, NULL, error);
    bool ok = stream && log_read(stream, run, error);
    if (stream)
        stream_close(stream);
    return ok;
}

static bool save_baseline(History *history, uint32_t number, Runs *layers, Pool *pool,
                          Error *error) {
    history->baseline = number;
    return snapshot_save(archive_baseline_path(history, number), layers->items, layers->count, pool,
                         NULL, error);
}

// The baseline that the run was built on. A damaged one is started afresh.
static void find_baseline(History *history, const Run *run, Runs *layers) {
    Error ignored;
    if (!baseline_load(history, history->baseline, run->pool, layers, &ignored))
        history->baseline = 0;
    if (!history->baseline)
        baseline_borrow(history, run, layers);
}

// The baseline may know a secret that this run does not give away, and the other way round.
static void seal(History *history, HistoryEntry *entry, Run *run, Runs *layers) {
    Secrets secrets;
    redact_make_key(history);
    redact_start(history, &secrets);
    mask_learn_runs(layers->items, layers->count, &secrets);
    redact_runs(history, &secrets, run, 1);
    redact_runs(history, &secrets, layers->items, layers->count);
    mask_build(&entry->build, &secrets);
    entry->bytes = run->spawns.count ? params_keep(history, run, &secrets) : 0;
    secrets_close(&secrets);
    migrate_options(history, run, &run->build);
    migrate_options(history, run, &entry->build);
    history_refresh_timeline(history);
}

static bool store_spawns(History *history, HistoryEntry *entry, Run *run, Runs *layers,
                         Error *error) {
    Pool *pool = run->pool;
    uint64_t size;
    if (!snapshot_save(archive_run_path(history, entry->number), run, 1, pool, &size, error))
        return false;
    entry->bytes += size;
    bool borrowed = !history->baseline && layers->count;
    if (borrowed && !save_baseline(history, ++history->last_number, layers, pool, error))
        return false;
    if (entry->ran.spawns) {
        history->last_ran = entry->number;
        history->last_ran_baseline = history->baseline;
    }
    Runs folded = {0};
    baseline_fold(history, layers->items, layers->count, run, &folded);
    bool ok = save_baseline(history, entry->number, &folded, pool, error);
    runs_close(&folded);
    return ok;
}

// Moves the job's entry into the index, with all that the job and its run know together.
static HistoryEntry *add_entry(History *history, Job *job, Run *run) {
    base_state_tell_cleaned(history, job);
    Build logged = run->build;
    run->build = (Build){0};
    build_merge(&run->build, &job->entry.build);
    build_merge(&run->build, &logged);
    build_close(&logged);

    HistoryEntry entry = job->entry;
    entry.build = (Build){0};
    entry.number = ++history->last_number;
    run->build.number = entry.number;
    vec_each (spawn, &run->spawns)
        spawn->run_number = entry.number;
    compiler_record(history, job, run);
    shell_marks_keep(history, job, run);
    timing_record(history, job, run);
    refetches_record(history, job, &run->build);
    evictions_mark(run);
    entry_count_spawns(&entry, run);
    build_merge(&entry.build, &run->build);
    entry.build.spawns_run = entry.gap ? (Number){0} : number_of(entry.ran.spawns);
    history->project = job->project;
    vec_push(&history->entries, entry);
    return vec_last(&history->entries);
}

// After a failure, the index in memory is ahead of the one on disk.
static bool ingest_job(History *history, Job *job, const char *log, Error *error) {
    Pool pool;
    Run run;
    pool_init(&pool);
    run_init(&run, &pool, "@1");
    if (log && !job->entry.gap && !read_log(log, &run, error)) {
        job->entry.gap = arena_printf(&history->arena, "its log is unreadable: %s", error->message);
        run_close(&run);
        run_init(&run, &pool, "@1");
    }
    HistoryEntry *entry = add_entry(history, job, &run);
    bool ran = entry->ran.spawns > 0;
    Runs runs = {0};
    if (run.spawns.count)
        find_baseline(history, &run, &runs);
    seal(history, entry, &run, &runs);
    bool ok = !run.spawns.count || store_spawns(history, entry, &run, &runs, error);
    baseline_name_layers(history, &runs);
    baseline_order_layers(&run.build, &runs);
    vec_push(&runs, run);
    if (ok && (ran || (!entry->gap && build_lost_time(&entry->build)))) {
        ExplainOptions options = {0};
        history_inform(history, &options);
        summary_add(history, entry, &runs, &options);
    }
    runs_close(&runs);

    bool pruned = prune_index(history);
    ok = ok && archive_write_index(history, error);
    if (ok)
        prune_files(history, pruned && ran ? &pool : NULL);
    if (ok && history->entries.count == 1)
        prune_projects();
    pool_close(&pool);
    return ok;
}

static bool ingest_queued(History *history, Job *job, Error *error) {
    // A crash may have come between writing the index and removing the job.
    vec_each (entry, &history->entries)
        if (strcmp(entry->job, job->entry.job) == 0)
            return true;
    if (++job->attempts > MOST_ATTEMPTS)
        job->entry.gap = "bzwhy was stopped each time it read the log";
    const char *log = job_path(history, job, "log");
    if (!job_write(history, job, error))
        return false;
    if (ingest_job(history, job, access(log, F_OK) == 0 ? log : NULL, error))
        return true;
    // A failure that we lived to report, such as a full disk, is not the log's fault.
    Error ignored;
    job->attempts--;
    job_write(history, job, &ignored);
    return false;
}

bool ingest_queue(History *history, Error *error) {
    if (!repair_lock(history, error))
        return false;
    Jobs jobs = {0};
    bool ok = true;
    queue_take(history, &jobs);
    vec_each (job, &jobs) {
        ok = ok && ingest_queued(history, job, error);
        if (ok)
            job_remove(history, job);
        job_close(job);
    }
    vec_close(&jobs);
    history_refresh_timeline(history);
    return ok;
}

static void ingest_if_outdated(History *history, void *context) {
    (void)context;
    Error ignored;
    if (!redact_read_key(history))
        ingest_queue(history, &ignored);
}

void ingest_outdated_histories(void) {
    archive_each(ingest_if_outdated, NULL);
}

static void read_events(History *history, const char *path, Build *build) {
    Build events = {0};
    Error ignored;
    Stream *stream = stream_open(path, NULL, &ignored);
    if (!stream)
        return;
    events_read(stream, &events, &ignored);
    stream_close(stream);
    // The spawns have the values that matter, but these may show an option to hold a secret.
    redact_build(history, &events);
    events.shell = (Variables){0};
    build_merge(build, &events);
    build_close(&events);
}

bool ingest_build(const ObservedBuild *observed, Error *error) {
    History history;
    Job job = {.project = observed->project, .fd = -1};
    job.entry = (HistoryEntry){.job = "",
                               .gap = observed->gap,
                               .finished = units_now_millis(),
                               .wall_millis = observed->wall_millis};
    bool ok = archive_init(&history, observed->project, error) && archive_create(&history, error) &&
              ingest_queue(&history, error);
    if (ok) {
        Build *build = &job.entry.build;
        if (observed->build)
            build_merge(build, observed->build);
        if (observed->events)
            read_events(&history, observed->events, build);
        redact_build(&history, build);
        archive_mark_used(&history);
        ok = ingest_job(&history, &job, observed->log, error);
    }
    job_close(&job);
    history_close(&history);
    return ok;
}
