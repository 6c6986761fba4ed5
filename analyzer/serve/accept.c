// The main thread: it accepts connections, and turns a signal into a drain.
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "connection.h"

enum { LOOP_LIMIT = 16, CONNECTION_LIMIT = 16384, SPARE_FILES = 320, REFRESH_MILLIS = 1000 };

static void turn_away(int fd) {
    static const char reply[] = "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n"
                                "Content-Length: 28\r\n\r\nbzwhy: too many connections\n";
    send(fd, reply, sizeof reply - 1, 0);
    close(fd);
}

static void welcome(Server *server, const Listener *listener, int fd, struct sockaddr *from,
                    socklen_t size) {
    char peer[INET6_ADDRSTRLEN] = "unix";
    int on = 1;
    if (!listener->path) {
        getnameinfo(from, size, peer, sizeof peer, NULL, 0, NI_NUMERICHOST);
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
    }
    Loop *loop = &server->loops[server->next_loop++ % server->loop_count];
    loop_post(loop, connection_open(server, fd, listener, peer));
}

static void accept_all(Server *server, const Listener *listener) {
    for (;;) {
        struct sockaddr_storage from;
        socklen_t size = sizeof from;
        int fd = os_accept(listener->fd, (struct sockaddr *)&from, &size);
        if (fd < 0) {
            // The listener stays readable, so without a pause this would spin.
            if (errno == EMFILE || errno == ENFILE)
                uv_sleep(10);
            return;
        }
        if (server->connection_count < server->connection_limit)
            welcome(server, listener, fd, (struct sockaddr *)&from, size);
        else
            turn_away(fd);
    }
}

static void on_knock(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    accept_all(poll->loop->data, poll->data);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

// Closing the signal handles restores the default, so a second signal ends the process at once.
static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_walk(handle->loop, close_handle, NULL);
}

static void on_refresh(uv_timer_t *clock) {
    const Server *server = clock->loop->data;
    if (server->gate.htpasswd)
        htpasswd_refresh(server->gate.htpasswd);
    if (store_is_gone(server->store))
        uv_walk(clock->loop, close_handle, NULL);
}

// Each connection can hold a file open beside its socket.
static size_t raise_file_limit(void) {
    struct rlimit files = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t wanted = 2 * CONNECTION_LIMIT + SPARE_FILES;
    struct rlimit raised = {files.rlim_max < wanted ? files.rlim_max : wanted, files.rlim_max};
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
    return (size_t)(allowed > 2 * SPARE_FILES ? (allowed - SPARE_FILES) / 2 : allowed / 4);
}

static void tune_process(Server *server) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    server->connection_limit = raise_file_limit();
    size_t cores = os_count_cores();
    server->loop_count = cores < LOOP_LIMIT ? cores : LOOP_LIMIT;
    // Workers also wait for the disk, so libuv's four are too few.
    char workers[24];
    snprintf(workers, sizeof workers, "%zu", 2 * server->loop_count + 4);
    setenv("UV_THREADPOOL_SIZE", workers, false);
    // Upload buffers would otherwise be mapped and faulted in anew.
    os_reuse_blocks_below(2 << 20);
}

void accept_prepare(Server *server) {
    tune_process(server);
    uv_loop_t *loop = &server->acceptor;
    if (uv_loop_init(loop) != 0)
        memory_exhausted();
    loop->data = server;
    for (size_t i = 0; i < COUNT_OF(server->signals); i++) {
        uv_signal_init(loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    vec_each (listener, &server->listeners) {
        uv_poll_init_socket(loop, &listener->poll, listener->fd);
        listener->poll.data = listener;
        uv_poll_start(&listener->poll, UV_READABLE, on_knock);
    }
    uv_timer_init(loop, &server->clock);
    uv_timer_start(&server->clock, on_refresh, REFRESH_MILLIS, REFRESH_MILLIS);
}

bool serve_run(Server *server, Error *error) {
    server->loops = memory_alloc(server->loop_count, sizeof *server->loops);
    for (size_t i = 0; i < server->loop_count; i++)
        loop_start(&server->loops[i], server);
    uv_run(&server->acceptor, UV_RUN_DEFAULT);

    server->draining = true;
    vec_each (listener, &server->listeners) {
        accept_all(server, listener);
        listen_close(listener);
    }
    for (size_t i = 0; i < server->loop_count; i++)
        loop_drain(&server->loops[i]);
    for (size_t i = 0; i < server->loop_count; i++)
        uv_thread_join(&server->loops[i].thread);
    return !store_is_gone(server->store) ||
           error_set(
               error,
               "the store in %s was deleted or moved while it was served; start the server again",
               server->options->directory);
}

void accept_close(Server *server) {
    if (!server->loops)
        return;
    for (size_t i = 0; i < server->loop_count; i++)
        loop_close(&server->loops[i]);
    free(server->loops);
    uv_loop_close(&server->acceptor);
}
