// Shows how far a read has got, on a terminal, once it has taken a second.
#ifndef BZWHY_CLI_PROGRESS_H
#define BZWHY_CLI_PROGRESS_H

#include <uv.h>

#include "bzwhy/read/stream.h"

typedef struct {
    Progress progress;
    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t stopped;
    bool running;
} ProgressMeter;

void progress_start(ProgressMeter *meter);

// Erases what it showed.
void progress_stop(ProgressMeter *meter);

#endif
