// Requests whose connection becomes a raw stream. libcurl only connects, and does the TLS.
#include <arpa/inet.h>
#include <curl/curl.h>
#include <poll.h>

#include "engine.h"

enum { READ_SIZE = 256 << 10, HEAD_LIMIT = 16 << 10, ERRORS_LIMIT = 4 << 10 };
enum { ANSWER_MILLIS = 60 * 1000, STANDARD_OUTPUT = 1 };

static bool await(const EngineStream *stream, short events) {
    return poll(&(struct pollfd){.fd = stream->fd, .events = events}, 1, ANSWER_MILLIS) > 0;
}

size_t engine_stream_write(EngineStream *stream, Str bytes) {
    size_t sent = 0;
    CURLcode code = curl_easy_send(stream->curl, bytes.data, bytes.size, &sent);
    // On a broken connection the bytes are dropped, and the next read tells.
    return code == CURLE_OK || code == CURLE_AGAIN ? sent : bytes.size;
}

// Removes the engine's frame headers and standard error in place. Returns the size that is left.
static size_t unframe(EngineStream *stream, char *data, size_t size) {
    size_t kept = 0;
    for (size_t at = 0; at < size;) {
        if (!stream->frame_left) {
            stream->header[stream->header_size++] = data[at++];
            if (stream->header_size == sizeof stream->header) {
                memcpy(&stream->frame_left, stream->header + 4, sizeof stream->frame_left);
                stream->frame_left = ntohl(stream->frame_left);
                stream->header_size = 0;
            }
            continue;
        }
        size_t part = size - at < stream->frame_left ? size - at : stream->frame_left;
        if (stream->header[0] == STANDARD_OUTPUT) {
            memmove(data + kept, data + at, part);
            kept += part;
        } else if (stream->errors.size < ERRORS_LIMIT) {
            text_add(&stream->errors, (Str){data + at, part});
        }
        stream->frame_left -= (uint32_t)part;
        at += part;
    }
    return kept;
}

bool engine_stream_read(EngineStream *stream, Text *bytes) {
    // The room exceeds a TLS record, so no bytes stay in the library, where poll cannot see them.
    text_reserve(bytes, READ_SIZE);
    char *data = bytes->data + bytes->size;
    size_t got = 0;
    CURLcode code = curl_easy_recv(stream->curl, data, READ_SIZE, &got);
    text_truncate(bytes, bytes->size + (stream->has_frames ? unframe(stream, data, got) : got));
    return code == CURLE_AGAIN || (code == CURLE_OK && got);
}

void engine_stream_close(EngineStream *stream) {
    curl_easy_cleanup(stream->curl);
    text_close(&stream->errors);
    *stream = (EngineStream){0};
}

// Byte by byte, to take nothing that follows it.
static bool read_head(EngineStream *stream, Text *head) {
    while (!str_ends(text_str(head), "\r\n\r\n") && head->size < HEAD_LIMIT) {
        char byte;
        size_t got = 0;
        CURLcode code = curl_easy_recv(stream->curl, &byte, 1, &got);
        if (got)
            text_add_char(head, byte);
        else if (code != CURLE_AGAIN || !await(stream, POLLIN))
            return false;
    }
    return true;
}

static bool open_stream(Engine *engine, Str request, EngineStream *stream, Error *error) {
    *stream = (EngineStream){.curl = engine_connection(engine, "/")};
    curl_easy_setopt(stream->curl, CURLOPT_CONNECT_ONLY, 1L);
    CURLcode code = curl_easy_perform(stream->curl);
    if (code != CURLE_OK)
        return engine_unreachable(engine, stream->curl, code, error);
    curl_easy_getinfo(stream->curl, CURLINFO_ACTIVESOCKET, &stream->fd);
    while (request.size && await(stream, POLLOUT))
        request = str_from(request, engine_stream_write(stream, request));

    Text head = {0};
    bool ok = read_head(stream, &head);
    Str rest = text_str(&head);
    str_cut(&rest, ' ');
    Str status = str_cut(&rest, '\r');
    if (!ok)
        engine_unreachable(engine, stream->curl, CURLE_GOT_NOTHING, error);
    else if (!str_starts_one_of(status, "101 200"))
        ok = error_set(error, "the engine answered \"%.*s\" instead of opening a stream",
                       STR_ARG(status));
    text_close(&head);
    return ok;
}

bool engine_follow(Engine *engine, const char *path, EngineStream *stream, Error *error) {
    // HTTP/1.0 has no chunks to undo.
    const char *request =
        arena_printf(&engine->arena, "GET %s HTTP/1.0\r\nHost: docker\r\n\r\n", path);
    return open_stream(engine, str(request), stream, error);
}

bool engine_exec(Engine *engine, const char *container, const char *const *command,
                 EngineStream *stream, const char **exec_id, Error *error) {
    Arena *arena = &engine->arena;
    json_t *words = json_array(), *created = NULL;
    for (; *command; command++)
        json_array_append_new(words, json_string(*command));
    EngineRequest create = {"POST", arena_printf(arena, "/containers/%s/exec", container),
                            .json = json_pack("{so ss ss sb sb sb}", "Cmd", words, "User", "0:0",
                                              "WorkingDir", "/", "AttachStdin", true,
                                              "AttachStdout", true, "AttachStderr", true)};
    *stream = (EngineStream){0};
    if (!engine_call(engine, &create, &created, error))
        return false;
    *exec_id = engine_escape(engine, json_text_at(created, "Id"));
    json_decref(created);

    static const char body[] = "{\"Detach\":false,\"Tty\":false}";
    const char *start = arena_printf(arena,
                                     "POST /exec/%s/start HTTP/1.1\r\nHost: docker\r\n"
                                     "Connection: Upgrade\r\nUpgrade: tcp\r\n"
                                     "Content-Type: application/json\r\n"
                                     "Content-Length: %zu\r\n\r\n%s",
                                     *exec_id, strlen(body), body);
    bool ok = open_stream(engine, str(start), stream, error);
    stream->has_frames = true;
    return ok;
}

// The stream can end a moment before the engine knows the status.
static bool exit_status(Engine *engine, const char *exec_id, int *status, Error *error) {
    EngineRequest inspect = {"GET", .path = arena_printf(&engine->arena, "/exec/%s/json", exec_id)};
    for (int tries = 0; tries < 500; tries++) {
        json_t *exec = NULL;
        if (!engine_call(engine, &inspect, &exec, error))
            return false;
        bool running = json_is_true(json_at(exec, "Running"));
        *status = (int)json_integer_value(json_at(exec, "ExitCode"));
        json_decref(exec);
        if (!running)
            return true;
        poll(NULL, 0, 10);
    }
    return error_set(error, "the relay did not finish");
}

bool engine_exec_wait(Engine *engine, const char *container, const char *const *command,
                      Text *output, int *status, Error *error) {
    EngineStream stream;
    const char *exec_id = NULL;
    bool ok = engine_exec(engine, container, command, &stream, &exec_id, error);
    while (ok && output->size < HEAD_LIMIT && await(&stream, POLLIN) &&
           engine_stream_read(&stream, output))
        continue;
    text_add(output, text_str(&stream.errors));
    engine_stream_close(&stream);
    return ok && exit_status(engine, exec_id, status, error);
}
