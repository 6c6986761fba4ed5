// A client of the Docker Engine API, which Podman speaks too. Paths carry no API version: each
// engine accepts a different range, and the few fields used here are the same in all.
#ifndef BZWHY_DOCKER_ENGINE_H
#define BZWHY_DOCKER_ENGINE_H

#include <jansson.h>

#include "bzwhy/docker/docker.h"

// Receives a successful reply's body. Returning false stops the transfer.
typedef struct {
    bool (*write)(void *context, Str bytes);
    void *context;
} EngineSink;

typedef struct {
    const char *method, *path;
    json_t *json;    // the body, or NULL; the call releases it
    Str tar;         // or this
    EngineSink sink; // optional
    long status;     // set by the call; 0 if the engine did not answer
} EngineRequest;

// A status of 400 or more fails with the engine's own words. `reply` may be NULL.
bool engine_call(Engine *engine, EngineRequest *request, json_t **reply, Error *error);

// `text` as one part of a path or query.
const char *engine_escape(Engine *engine, const char *text);

// A connection that outlives its request. It never blocks.
typedef struct {
    void *curl;
    int fd;             // to poll
    bool has_frames;    // standard output and error share it
    char header[8];     // of the frame being read
    size_t header_size; // so far
    uint32_t frame_left;
    Text errors; // the start of standard error
} EngineStream;

// Runs `command` as root in a container. The stream is its standard input and output.
bool engine_exec(Engine *engine, const char *container, const char *const *command,
                 EngineStream *stream, const char **exec_id, Error *error);

// Runs `command` to its end, and appends what it prints to `output`.
bool engine_exec_wait(Engine *engine, const char *container, const char *const *command,
                      Text *output, int *status, Error *error);

// The body of a GET that does not end, such as /events.
bool engine_follow(Engine *engine, const char *path, EngineStream *stream, Error *error);

// Appends what has arrived, up to a few hundred KB. False once the stream has ended.
bool engine_stream_read(EngineStream *stream, Text *bytes);
// Returns how many bytes were taken.
size_t engine_stream_write(EngineStream *stream, Str bytes);
void engine_stream_close(EngineStream *stream);

// For engine_stream.c: a libcurl handle aimed at `path`, and the remedy when it cannot connect.
void *engine_connection(Engine *engine, const char *path);
bool engine_unreachable(const Engine *engine, void *curl, int code, Error *error);

// The path of a Unix socket whose one connection leads to the engine through `ssh`.
const char *engine_ssh_socket(Engine *engine);

// A string member by its path, such as "Config.Image"; "" if there is none.
const char *json_text_at(const json_t *object, const char *path);
json_t *json_at(const json_t *object, const char *path);

#endif
