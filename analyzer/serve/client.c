#include "bzwhy/serve/serve_client.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/os.h"
#include "bzwhy/store/tokens.h"
#include "listen.h"

enum { POLL_MILLIS = 2, START_MILLIS = 120000, RIVAL_MILLIS = 500, REPLY_LIMIT = 1 << 20 };

const char *serve_socket_path(const char *directory, Arena *arena) {
    return arena_printf(arena, "%s/" STORE_SOCKET, directory);
}

static int connect_to(const char *directory) {
    Arena arena = {0};
    int fd = os_socket(AF_UNIX);
    if (fd >= 0 && listen_reach_unix(fd, serve_socket_path(directory, &arena), false)) {
        close(fd);
        fd = -1;
    }
    arena_close(&arena);
    return fd;
}

bool serve_is_running(const char *directory) {
    int fd = connect_to(directory);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

static bool is_whole_reply(Str reply, Str *body) {
    const char *end = strstr(reply.data, "\r\n\r\n");
    const char *length = strstr(reply.data, "\r\nContent-Length: ");
    if (!end || !length)
        return false;
    *body = str_from(reply, (size_t)(end + 4 - reply.data));
    return body->size >= strtoul(strchr(length, ' '), NULL, 10);
}

// The peer is our own server, so its replies have one known shape.
static bool read_reply(int fd, Text *body, Error *error) {
    Text reply = {0};
    Str content = str("");
    bool ok = true;
    while (ok && !is_whole_reply(text_str(&reply), &content)) {
        char window[4096];
        ssize_t got = read(fd, window, sizeof window);
        text_add(&reply, (Str){window, got > 0 ? (size_t)got : 0});
        if (got == 0 || (got < 0 && errno != EINTR) || reply.size > REPLY_LIMIT)
            ok = error_set(error, "the cache server stopped before it answered");
    }
    if (ok && !str_starts(text_str(&reply), "HTTP/1.1 200 ")) {
        str_skip(&content, "bzwhy: ");
        Str line = str_cut(&content, '\n');
        ok = error_set(error, "the cache server refused: %.*s", STR_ARG(line));
    }
    if (ok)
        text_add(body, content);
    text_close(&reply);
    return ok;
}

// Returns the connection, or -1.
static int post(const char *directory, const char *path, Str body, Text *reply, Error *error) {
    int fd = connect_to(directory);
    if (fd < 0) {
        error_set(error, "no cache server runs on %s", directory);
        return -1;
    }
    TokenSecret owner;
    Text request = {0};
    bool ok = tokens_owner(directory, &owner, error);
    if (ok) {
        text_printf(&request,
                    "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                    "Content-Length: %zu\r\n\r\n%.*s",
                    path, owner.text, body.size, STR_ARG(body));
        ok = send(fd, request.data, request.size, MSG_NOSIGNAL) == (ssize_t)request.size
                 ? read_reply(fd, reply, error)
                 : error_errno(error, "cannot reach the cache server");
    }
    text_close(&request);
    if (!ok)
        close(fd);
    return ok ? fd : -1;
}

static int post_container(const char *directory, const char *path, const ServeContainer *container,
                          Error *error) {
    Text lines = {0}, reply = {0};
    text_printf(&lines, "%s\n%s\n%s\n%s", container->prefix, container->name, container->image,
                container->former);
    int fd = post(directory, path, text_str(&lines), &reply, error);
    text_close(&lines);
    text_close(&reply);
    return fd;
}

int serve_connect_confined(const char *directory, const ServeContainer *container, Error *error) {
    return post_container(directory, "/confine", container, error);
}

int serve_connect_survey(const char *directory, const ServeContainer *container, Error *error) {
    return post_container(directory, "/survey", container, error);
}

bool serve_manage(const char *directory, Str request, Text *reply, Error *error) {
    int fd = post(directory, "/manage", request, reply, error);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

bool serve_address(const char *directory, Text *address, Error *error) {
    if (!serve_is_running(directory))
        return error_set(error, "no cache server runs on %s", directory);
    Arena arena = {0};
    size_t before = address->size;
    bool ok =
        files_read(arena_printf(&arena, "%s/" STORE_ADDRESS, directory), 4096, address, error);
    arena_close(&arena);
    return ok && (address->size > before ||
                  error_set(error, "the cache server has no TCP listener without TLS"));
}

static void note_exit(uv_process_t *process, int64_t status, int signal) {
    (void)status, (void)signal;
    *(bool *)process->data = true;
}

static bool fail_with_log(const char *log, Error *error) {
    Text contents = {0};
    files_read(log, REPLY_LIMIT, &contents, error);
    Str last = str("it is taking too long");
    for (Str lines = text_str(&contents); lines.size > 0;)
        last = str_cut(&lines, '\n');
    str_skip(&last, "bzwhy: ");
    error_set(error, "cannot start the cache server: %.*s", STR_ARG(last));
    text_close(&contents);
    return false;
}

// Ours exits if a rival got the store first, and then the rival is about to answer.
static bool await_answer(uv_loop_t *loop, const bool *exited, const char *directory) {
    for (int left = START_MILLIS; left > 0; left -= POLL_MILLIS) {
        if (serve_is_running(directory))
            return true;
        uv_sleep(POLL_MILLIS);
        uv_run(loop, UV_RUN_NOWAIT);
        left = *exited && left > RIVAL_MILLIS ? RIVAL_MILLIS : left;
    }
    return false;
}

static bool start(const char *program, const char *directory, const char *log, int log_fd,
                  Error *error) {
    const char *arguments[] = {program, "serve", "--detached", "--dir", directory, NULL};
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE}, {.flags = UV_IGNORE}, {.flags = UV_INHERIT_FD, .data.fd = log_fd}};
    uv_process_options_t options = {
        .exit_cb = note_exit,
        .file = program,
        .args = (char **)arguments,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = 3,
        .stdio = streams,
    };
    uv_loop_t loop;
    int status = uv_loop_init(&loop);
    if (status != 0)
        return error_set(error, "cannot start %s: %s", program, uv_strerror(status));
    bool exited = false;
    uv_process_t process = {.data = &exited};
    status = uv_spawn(&loop, &process, &options);
    bool ok = status == 0 ? await_answer(&loop, &exited, directory) || fail_with_log(log, error)
                          : error_set(error, "cannot start %s: %s", program, uv_strerror(status));
    uv_close((uv_handle_t *)&process, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    return ok;
}

bool serve_ensure(const char *program, const char *directory, Error *error) {
    if (serve_is_running(directory))
        return true;
    if (!store_check_directory(directory, error))
        return false;
    Arena arena = {0};
    const char *log = arena_printf(&arena, "%s/serve.log", directory);
    int fd = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    bool ok = fd >= 0 ? start(program, directory, log, fd, error)
                      : error_errno(error, "cannot write %s", log);
    if (fd >= 0)
        close(fd);
    arena_close(&arena);
    return ok;
}
