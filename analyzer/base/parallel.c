#include "bzwhy/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "bzwhy/base/os.h"

// Turns are taken this many at a time, which is also the least that is worth a thread.
enum { STRIDE = 64 };

typedef struct {
    size_t count;
    ParallelTurn *turn;
    void *context;
    atomic_size_t next_index, next_worker;
} Loop;

static void *work(void *argument) {
    Loop *loop = argument;
    size_t worker = loop->next_worker++;
    for (size_t first; (first = atomic_fetch_add(&loop->next_index, STRIDE)) < loop->count;)
        for (size_t i = first; i < first + STRIDE && i < loop->count; i++)
            loop->turn(loop->context, worker, i);
    return NULL;
}

void parallel_for(size_t count, ParallelTurn *turn, void *context) {
    Loop loop = {.count = count, .turn = turn, .context = context};
    pthread_t helpers[PARALLEL_MOST_WORKERS - 1];
    size_t started = 0, cores = count > STRIDE ? os_count_cores() : 1;
    while (started + 1 < cores && started + 1 < PARALLEL_MOST_WORKERS &&
           pthread_create(&helpers[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    while (started)
        pthread_join(helpers[--started], NULL);
}

static void *perform(void *argument) {
    Task *task = argument;
    task->body(task->context);
    return NULL;
}

bool task_start(Task *task, void (*body)(void *context), void *context) {
    *task = (Task){.body = body, .context = context};
    task->has_thread = pthread_create(&task->thread, NULL, perform, task) == 0;
    return task->has_thread;
}

void task_finish(Task *task) {
    if (task->has_thread)
        pthread_join(task->thread, NULL);
    else if (task->body)
        task->body(task->context);
    *task = (Task){0};
}
