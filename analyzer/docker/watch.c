// Follows the engine's events, so that it is Docker's own client that starts the container, with
// its terminal, signals and exit status, whether bzwhy or a script of the user's calls it.
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "engine.h"
#include "publish_request.h"
#include "state.h"

enum { IDLE_SECONDS = 300, CHECK_MILLIS = 2000 };

typedef struct {
    const DockerHost *host;
    const char *label;
    int file;
    size_t sessions;
} Watcher;

// 0 if none runs.
static pid_t find_watcher(int file) {
    struct flock lock = {.l_type = F_WRLCK};
    return fcntl(file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_pid : 0;
}

bool docker_watch_renew(Engine *engine, bool stay, bool *is_running, Error *error) {
    int file = state_open("watcher", engine, error);
    if (file < 0)
        return false;
    bool ok = (futimens(file, NULL) == 0 && (!stay || files_write_all(file, "stay\n", 5))) ||
              error_errno(error, "cannot write to the state folder");
    *is_running = find_watcher(file) != 0;
    close(file);
    return ok;
}

bool docker_watch_stop(Engine *engine, Error *error) {
    int file = state_open("watcher", engine, error);
    if (file < 0)
        return false;
    pid_t watcher = find_watcher(file);
    bool ok = (ftruncate(file, 0) == 0 && (watcher <= 0 || kill(watcher, SIGTERM) == 0)) ||
              error_errno(error, "cannot stop the watcher");
    if (ok)
        fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
    ok = ok && publish_requests_forget(engine, error);
    close(file);
    return ok;
}

static void on_event(Watcher *watcher, Str line) {
    json_t *event = json_loadb(line.data, line.size, 0, NULL);
    const char *label =
        json_string_value(json_object_get(json_at(event, "Actor.Attributes"), watcher->label));
    DockerOptions options;
    if (label && strcmp(json_text_at(event, "Action"), "start") == 0 &&
        state_decode_options(label, &options))
        watcher->sessions += watcher->host->attach(json_text_at(event, "Actor.ID"), &options) > 0;
    json_decref(event);
}

static bool is_needed(Watcher *watcher) {
    while (watcher->sessions && waitpid(-1, NULL, WNOHANG) > 0)
        watcher->sessions--;
    if (watcher->sessions)
        futimens(watcher->file, NULL);
    struct stat status;
    return fstat(watcher->file, &status) == 0 && status.st_nlink &&
           (status.st_size || time(NULL) - status.st_mtime < IDLE_SECONDS);
}

static void follow(Watcher *watcher, EngineStream *events) {
    Text bytes = {0};
    while (is_needed(watcher) && engine_stream_read(events, &bytes)) {
        Str rest = text_str(&bytes);
        while (str_contains(rest, "\n"))
            on_event(watcher, str_cut(&rest, '\n'));
        memmove(bytes.data, rest.data, rest.size);
        text_truncate(&bytes, rest.size);
        poll(&(struct pollfd){.fd = events->fd, .events = POLLIN}, 1, CHECK_MILLIS);
    }
    text_close(&bytes);
}

bool docker_watch(Engine *engine, const DockerHost *host, Error *error) {
    Arena *arena = &engine->arena;
    Watcher watcher = {host, .label = state_label(arena, error)};
    watcher.file = watcher.label ? state_open("watcher", engine, error) : -1;
    if (watcher.file < 0)
        return false;
    const char *filters = engine_escape(engine, "{\"type\":[\"container\"],\"event\":[\"start\"]}");
    EngineStream events;
    // The lock comes second, so whoever sees it may start a container.
    bool ok =
        engine_follow(engine, arena_printf(arena, "/events?filters=%s", filters), &events, error);
    bool is_first = ok && fcntl(watcher.file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    if (ok)
        host->ready(is_first ? "Watching for containers." : "Another watcher is running.");
    if (is_first) {
        futimens(watcher.file, NULL);
        follow(&watcher, &events);
        ok = publish_requests_forget(engine, error);
    }
    engine_stream_close(&events);
    close(watcher.file);
    return ok;
}
