#include "fetch_file.h"

#include <unistd.h>

#include "tar.h"

enum { LINK_LIMIT = 16 };

typedef struct {
    Unpacker unpacker;
    Error error;
    bool failed;
} Download;

static bool unpack(void *context, Str bytes) {
    Download *download = context;
    download->failed = !unpacker_write(&download->unpacker, bytes, &download->error);
    return !download->failed;
}

bool fetch_inspect(Engine *engine, const char *container, json_t **json, Error *error) {
    EngineRequest request = {
        "GET", .path = arena_printf(&engine->arena, "/containers/%s/json", container)};
    bool ok = engine_call(engine, &request, json, error);
    if (request.status == 404)
        error_set(error, "no such file, and no container %s; see `docker ps -a`", container);
    return ok;
}

bool fetch_file_or_link(Engine *engine, const char *container, const char **path, const char *copy,
                        Error *error) {
    Arena *arena = &engine->arena;
    Download download = {.unpacker.destination = copy};
    EngineRequest request = {"GET",
                             arena_printf(arena, "/containers/%s/archive?path=%s", container,
                                          engine_escape(engine, *path)),
                             .sink = {unpack, &download}};
    bool ok = engine_call(engine, &request, NULL, error);
    if (download.failed)
        *error = download.error;
    if (request.status == 404 && fetch_inspect(engine, container, NULL, error))
        error_set(error, "the container has no %s", *path);
    Str link = text_str(&download.unpacker.link);
    if (str_starts(link, "/"))
        *path = arena_strdup(arena, link.data);
    else if (link.size)
        *path =
            arena_printf(arena, "%.*s/%s", (int)(strrchr(*path, '/') - *path), *path, link.data);
    else if (ok && access(copy, F_OK) != 0)
        ok = error_set(error, "it is neither a file nor a folder");
    unpacker_close(&download.unpacker);
    return ok;
}

bool fetch_file(Engine *engine, const char *container, const char *path, const char *copy,
                Error *error) {
    bool ok = true;
    for (int links = 0; ok && access(copy, F_OK) != 0; links++)
        ok = links < LINK_LIMIT ? fetch_file_or_link(engine, container, &path, copy, error)
                                : error_set(error, "too many symbolic links");
    return ok;
}
