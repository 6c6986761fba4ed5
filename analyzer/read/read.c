#include "bzwhy/read.h"

#include <uv.h>

#include "bzwhy/log.h"

// Each thread holds a decompression window and a pool of its own.
enum { MOST_THREADS = 4 };

typedef struct {
    const char *path;
    Run *run;
    Progress *progress;
    Pool pool;
    uv_thread_t thread;
    bool threaded, ok;
    Error error;
} Job;

bool read_run(const char *path, Run *run, Progress *progress, Error *error) {
    Stream *stream = stream_open(path, progress, error);
    bool ok = stream && log_read(stream, run, error);
    stream_close(stream);
    return ok || error_prefix(error, "%s", path);
}

static void job_run(void *argument) {
    Job *job = argument;
    job->ok = read_run(job->path, job->run, job->progress, &job->error);
}

// The first job runs here, on the shared pool, which saves moving its strings.
static bool read_batch(Job *jobs, size_t count, Pool *pool, Error *error) {
    for (Job *job = jobs + 1; job < jobs + count; job++) {
        pool_init(&job->pool);
        job->run->pool = &job->pool;
        job->threaded = uv_thread_create(&job->thread, job_run, job) == 0;
    }
    job_run(&jobs[0]);
    for (Job *job = jobs + 1; job < jobs + count; job++) {
        if (job->threaded)
            uv_thread_join(&job->thread);
        else
            job_run(job);
        run_move_to_pool(job->run, pool);
        pool_close(&job->pool);
    }
    for (Job *job = jobs; job < jobs + count; job++)
        if (!job->ok)
            return error_set(error, "%s", job->error.message);
    return true;
}

bool read_runs(const char *const *paths, size_t count, Pool *pool, Run *runs, Progress *progress,
               Error *error) {
    for (size_t i = 0; i < count; i++)
        run_init(&runs[i], pool, paths[i]);
    for (size_t next = 0; next < count;) {
        Job jobs[MOST_THREADS];
        size_t batch = 0;
        for (; batch < MOST_THREADS && next < count; batch++, next++)
            jobs[batch] = (Job){.path = paths[next], .run = &runs[next], .progress = progress};
        if (!read_batch(jobs, batch, pool, error))
            return false;
    }
    return true;
}
