#include "access_log.h"

#include <inttypes.h>
#include <time.h>
#include <uv.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"

enum { BACKLOG_LIMIT = 4 << 20, BATCH_MILLIS = 20 };

struct AccessLog {
    int fd;
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t wake;
    Text backlog;
    uint64_t dropped;
    bool closing;
};

static void write_lines(void *context) {
    AccessLog *log = context;
    for (bool closing = false; !closing; uv_sleep(closing ? 0 : BATCH_MILLIS)) {
        uv_mutex_lock(&log->lock);
        while (!log->closing && log->backlog.size == 0)
            uv_cond_wait(&log->wake, &log->lock);
        Text lines = log->backlog;
        if (log->dropped)
            text_printf(&lines, "# %" PRIu64 " lines dropped\n", log->dropped);
        log->backlog = (Text){0};
        log->dropped = 0;
        closing = log->closing;
        uv_mutex_unlock(&log->lock);
        files_write_all(log->fd, lines.data, lines.size);
        text_close(&lines);
    }
}

AccessLog *access_log_open(int fd) {
    AccessLog *log = memory_alloc(1, sizeof *log);
    log->fd = fd;
    if (uv_mutex_init(&log->lock) != 0 || uv_cond_init(&log->wake) != 0 ||
        uv_thread_create(&log->thread, write_lines, log) != 0)
        memory_exhausted();
    return log;
}

// What a client sent can neither end a field nor drive a terminal.
static void add_field(Text *line, Str field) {
    for (size_t i = 0; i < field.size; i++) {
        unsigned char c = (unsigned char)field.data[i];
        if (c <= ' ' || c > '~' || c == '"' || c == '\\')
            text_printf(line, "\\x%02x", c);
        else
            text_add_char(line, (char)c);
    }
    if (field.size == 0)
        text_add_char(line, '-');
}

void access_log_add(AccessLog *log, const char *peer, const char *user, const char *method,
                    Str path, int status, uint64_t bytes) {
    time_t now = time(NULL);
    struct tm parts;
    char moment[32];
    strftime(moment, sizeof moment, "%d/%b/%Y:%H:%M:%S +0000", gmtime_r(&now, &parts));
    Text line = {0};
    text_printf(&line, "%s - ", peer);
    add_field(&line, str(user));
    text_printf(&line, " [%s] \"%s ", moment, method);
    add_field(&line, path);
    text_printf(&line, " HTTP/1.1\" %d %" PRIu64 "\n", status, bytes);

    uv_mutex_lock(&log->lock);
    if (log->backlog.size < BACKLOG_LIMIT)
        text_add(&log->backlog, text_str(&line));
    else
        log->dropped++;
    uv_cond_signal(&log->wake);
    uv_mutex_unlock(&log->lock);
    text_close(&line);
}

void access_log_close(AccessLog *log) {
    if (!log)
        return;
    uv_mutex_lock(&log->lock);
    log->closing = true;
    uv_cond_signal(&log->wake);
    uv_mutex_unlock(&log->lock);
    uv_thread_join(&log->thread);
    uv_cond_destroy(&log->wake);
    uv_mutex_destroy(&log->lock);
    free(log);
}
