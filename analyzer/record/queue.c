#include "bzwhy/record/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"

static const Format FORMAT = {"bzwhy job", 2}; // it holds an entry, and so has the index's version

enum { DEBRIS_AGE = 24 * 60 * 60 * 1000, HANDOVER_MILLIS = 2000 };

static void code_job(Codec *codec, Job *job) {
    entry_code(codec, &job->entry);
    codec_string(codec, &job->project);
    codec_i64(codec, &job->base_created);
    for (size_t i = 0; i < COUNT_OF(job->compilers); i++) {
        codec_string(codec, &job->compilers[i].path);
        codec_string(codec, &job->compilers[i].identity);
    }
    codec_each (codec, mark, &job->inherited, 0)
        codec_u64(codec, mark);
    codec_u32(codec, &job->attempts);
    if (codec->version > 1)
        codec_each (codec, variable, &job->client, 0) {
            codec_string(codec, &variable->name);
            codec_string(codec, &variable->value);
            codec->failed |= !variable->name || !variable->value;
        }
    codec->failed |= !job->project;
}

const char *job_path(History *history, const Job *job, const char *extension) {
    return arena_printf(&history->arena, "%s/queue/%s.%s", history->directory, job->entry.job,
                        extension);
}

bool job_create(History *history, Job *job, Error *error) {
    *job = (Job){.project = history->project};
    job->entry.job =
        arena_printf(&history->arena, "%ld-%" PRId64, (long)getpid(), units_now_millis());
    // It takes its name only once it is locked.
    const char *draft = job_path(history, job, "new");
    job->fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (job->fd >= 0 && flock(job->fd, LOCK_EX) == 0 &&
            rename(draft, job_path(history, job, "job")) == 0) ||
           error_errno(error, "cannot create %s", draft);
}

bool job_write(History *history, Job *job, Error *error) {
    Codec codec;
    Text bytes = {0};
    codec_start_writing(&codec, FORMAT, &history->pool);
    code_job(&codec, job);
    codec_finish_writing(&codec, &bytes);
    bool ok = lseek(job->fd, 0, SEEK_SET) == 0 &&
              files_write_all(job->fd, bytes.data, bytes.size) &&
              ftruncate(job->fd, (off_t)bytes.size) == 0;
    text_close(&bytes);
    return ok || error_errno(error, "cannot write %s", job_path(history, job, "job"));
}

void job_remove(History *history, const Job *job) {
    unlink(job_path(history, job, "log"));
    unlink(job_path(history, job, "profile"));
    unlink(job_path(history, job, "job"));
}

void job_unlock(const Job *job) {
    flock(job->fd, LOCK_UN);
}

void job_close(Job *job) {
    if (job->fd >= 0)
        close(job->fd);
    entry_close(&job->entry);
    vec_close(&job->inherited);
    vec_close(&job->client);
    *job = (Job){.fd = -1};
}

// Once the command that the job is named after has gone, its recorder is about to let go.
static bool lock_if_over(int fd, const char *name) {
    pid_t command = (pid_t)strtol(name, NULL, 10);
    for (int waited = 0; flock(fd, LOCK_EX | LOCK_NB) != 0; waited++) {
        if (waited == HANDOVER_MILLIS || kill(command, 0) == 0 || errno != ESRCH)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

static bool read_job(History *history, const char *path, Job *job) {
    Codec codec;
    Error ignored;
    if (!codec_start_reading(&codec, FORMAT, path, &history->pool, &ignored))
        return false;
    code_job(&codec, job);
    return codec_finish_reading(&codec, path, &ignored);
}

static bool is_old(const char *path) {
    return files_modified(path) < units_now_millis() - DEBRIS_AGE;
}

static void take_job(History *history, const char *name, const char *path, Jobs *jobs) {
    Job job = {.fd = open(path, O_WRONLY | O_CLOEXEC)};
    bool over = job.fd >= 0 && lock_if_over(job.fd, name);
    if (over && read_job(history, path, &job)) {
        vec_push(jobs, job);
        return;
    }
    if (over && is_old(path))
        unlink(path);
    job_close(&job);
}

static int compare_finish(const void *a, const void *b) {
    return COMPARE(((const Job *)a)->entry.finished, ((const Job *)b)->entry.finished);
}

void queue_take(History *history, Jobs *jobs) {
    const char *queue = archive_path(history, "queue");
    Strings names = {0};
    Error ignored;
    files_list(queue, &history->arena, &names, &ignored);
    vec_each (name, &names) {
        const char *path = arena_printf(&history->arena, "%s/%s", queue, *name);
        const char *job =
            arena_printf(&history->arena, "%s/%.*s.job", queue, (int)strcspn(*name, "."), *name);
        if (strcmp(path, job) == 0)
            take_job(history, *name, path, jobs);
        else if (access(job, F_OK) != 0 && is_old(path))
            unlink(path);
    }
    vec_sort(jobs, compare_finish);
    vec_close(&names);
}

size_t queue_length(History *history) {
    Strings names = {0};
    Error ignored;
    files_list(archive_path(history, "queue"), &history->arena, &names, &ignored);
    size_t jobs = 0;
    vec_each (name, &names)
        jobs += str_ends(str(*name), ".job");
    vec_close(&names);
    return jobs;
}
