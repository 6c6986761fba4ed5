#include "progress.h"

#include <stdio.h>
#include <unistd.h>

#include "bzwhy/base/units.h"

enum { FIRST_NANOS = 1000000000, LATER_NANOS = 200000000 };

static void show(const Progress *progress) {
    uint64_t done = progress->done, total = progress->total;
    fprintf(stderr, "\rReading: %s", units_bytes(done).text);
    // The size of a pipe is not known.
    if (done <= total && total)
        fprintf(stderr, " of %s (%d%%)", units_bytes(total).text, (int)(done * 100 / total));
    fputs("\x1b[K", stderr);
}

static void watch(void *argument) {
    ProgressMeter *meter = argument;
    bool shown = false;
    uv_mutex_lock(&meter->mutex);
    while (meter->running)
        if (uv_cond_timedwait(&meter->stopped, &meter->mutex, shown ? LATER_NANOS : FIRST_NANOS)) {
            show(&meter->progress);
            shown = true;
        }
    uv_mutex_unlock(&meter->mutex);
    if (shown)
        fputs("\r\x1b[K", stderr);
}

void progress_start(ProgressMeter *meter) {
    *meter = (ProgressMeter){.running = isatty(STDERR_FILENO)};
    if (meter->running && (uv_mutex_init(&meter->mutex) || uv_cond_init(&meter->stopped) ||
                           uv_thread_create(&meter->thread, watch, meter)))
        meter->running = false;
}

void progress_stop(ProgressMeter *meter) {
    if (!meter->running)
        return;
    uv_mutex_lock(&meter->mutex);
    meter->running = false;
    uv_cond_signal(&meter->stopped);
    uv_mutex_unlock(&meter->mutex);
    uv_thread_join(&meter->thread);
    uv_cond_destroy(&meter->stopped);
    uv_mutex_destroy(&meter->mutex);
}
