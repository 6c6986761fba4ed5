// Builds on their way into the index. Reading a log and updating the baseline take longer than a
// user should wait, so the wrapper only leaves NAME.log and NAME.job in the queue, and whoever
// next holds the history's lock takes them in.
//
// A job is locked while its build runs. The lock goes with its holder, so the build of a recorder
// that was killed is taken in too, with what was known by then.
#ifndef BZWHY_RECORD_QUEUE_H
#define BZWHY_RECORD_QUEUE_H

#include "bzwhy/history/archive.h"

typedef struct {
    const char *path, *identity;
} Compiler;

typedef struct {
    HistoryEntry entry;
    const char *project;
    int64_t base_created;  // when its output base was, or 0
    Compiler compilers[2]; // those it was likely to use, as they were when it began
    ShellMarks inherited;
    Variables client;  // the whole environment, sealed, on the heap; the index gets none of it
    uint32_t attempts; // to take it in, that never finished
    int fd;
} Job;

typedef VEC(Job) Jobs;

// Adds a locked job, named after the time and this process.
bool job_create(History *history, Job *job, Error *error);
bool job_write(History *history, Job *job, Error *error);
const char *job_path(History *history, const Job *job, const char *extension);
void job_remove(History *history, const Job *job);
// Lets it be taken at once. Closing would leave it locked by any child that has yet to close it.
void job_unlock(const Job *job);
void job_close(Job *job);

// Appends the jobs whose builds are over, in the order they finished, and clears out debris.
void queue_take(History *history, Jobs *jobs);

// Builds that are running or waiting.
size_t queue_length(History *history);

#endif
