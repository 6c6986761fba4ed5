// Work for other cores: a loop whose turns are shared, and a task beside the caller's own.
#ifndef BZWHY_BASE_PARALLEL_H
#define BZWHY_BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { PARALLEL_MOST_WORKERS = 4 };

// `worker` is below PARALLEL_MOST_WORKERS, and no two turns with the same one overlap.
typedef void ParallelTurn(void *context, size_t worker, size_t index);

// Calls `turn` for each index below `count`, and returns when all have.
void parallel_for(size_t count, ParallelTurn *turn, void *context);

// It must not move between the two calls below.
typedef struct {
    void (*body)(void *context);
    void *context;
    pthread_t thread;
    bool has_thread;
} Task;

// False if there is no thread to be had. Then task_finish runs the body.
bool task_start(Task *task, void (*body)(void *context), void *context);
// Does nothing for a zeroed or finished Task.
void task_finish(Task *task);

#endif
