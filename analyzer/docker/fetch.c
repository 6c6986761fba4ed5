// CONTAINER:/path operands.
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "engine.h"
#include "state.h"
#include "tar.h"

enum { LINK_LIMIT = 16 };

typedef struct {
    Unpacker unpacker;
    Error error;
    bool failed;
} Download;

bool docker_is_operand(const char *operand) {
    const char *end = operand;
    while (isalnum((unsigned char)*end) || (end > operand && *end && strchr("_.-", *end)))
        end++;
    return end > operand && str_starts(str(end), ":/") && !str_starts(str(end), "://") &&
           access(operand, F_OK) != 0;
}

static bool unpack(void *context, Str bytes) {
    Download *download = context;
    download->failed = !unpacker_write(&download->unpacker, bytes, &download->error);
    return !download->failed;
}

// Where `*path` is a link, only sets it to the target.
static bool download_path(Engine *engine, const char *container, const char **path,
                          const char *copy, Error *error) {
    Arena *arena = &engine->arena;
    Download download = {.unpacker.destination = copy};
    EngineRequest request = {"GET",
                             arena_printf(arena, "/containers/%s/archive?path=%s", container,
                                          engine_escape(engine, *path)),
                             .sink = {unpack, &download}};
    bool ok = engine_call(engine, &request, NULL, error);
    if (download.failed)
        *error = download.error;
    if (request.status == 404) {
        EngineRequest inspect = {"GET",
                                 .path = arena_printf(arena, "/containers/%s/json", container)};
        if (engine_call(engine, &inspect, NULL, error))
            error_set(error, "the container has no %s", *path);
        else
            error_set(error, "no such file, and no container %s; see `docker ps -a`", container);
    }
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

static bool fetch(const char *operand, const char *copy, Error *error) {
    Engine engine;
    bool ok = engine_open(&engine, error);
    Str rest = str(operand);
    Str name = str_cut(&rest, ':');
    const char *container = arena_copy(&engine.arena, name.data, name.size), *path = rest.data;
    for (int links = 0; ok && access(copy, F_OK) != 0; links++)
        ok = links < LINK_LIMIT ? download_path(&engine, container, &path, copy, error)
                                : error_set(error, "too many symbolic links");
    engine_close(&engine);
    return ok || error_prefix(error, "%s", operand);
}

// Each is named after its process, so that what an interrupted one left can be told and removed.
static bool make_directory(DockerCopies *copies, Error *error) {
    Arena *arena = &copies->arena;
    const char *parent = state_path("copies", arena, error);
    if (!parent)
        return false;
    Strings names = {0};
    Error ignored;
    files_list(parent, arena, &names, &ignored);
    vec_each (name, &names) {
        pid_t owner = (pid_t)strtol(*name, NULL, 10);
        if (owner == getpid() || (kill(owner, 0) != 0 && errno == ESRCH))
            files_remove_tree(arena_printf(arena, "%s/%s", parent, *name), &ignored);
    }
    vec_close(&names);
    copies->directory = arena_printf(arena, "%s/%ld", parent, (long)getpid());
    return files_make_directories(copies->directory, error);
}

bool docker_copies_open(DockerCopies *copies, const char *const *operands, size_t count,
                        Error *error) {
    *copies = (DockerCopies){.operands = operands};
    for (size_t i = 0; i < count; i++) {
        const char *path = operands[i];
        if (docker_is_operand(path)) {
            if (!copies->directory && !make_directory(copies, error))
                return false;
            path = arena_printf(&copies->arena, "%s/%zu.copy", copies->directory, i);
            if (!fetch(operands[i], path, error))
                return false;
        }
        vec_push(&copies->paths, path);
    }
    return true;
}

void docker_copies_close(DockerCopies *copies) {
    Error ignored;
    if (copies->directory)
        files_remove_tree(copies->directory, &ignored);
    vec_close(&copies->paths);
    arena_close(&copies->arena);
}

const char *docker_copies_rename(DockerCopies *copies, const char *text) {
    for (size_t i = 0; text && i < copies->paths.count; i++) {
        const char *path = copies->paths.items[i];
        const char *found = path == copies->operands[i] ? NULL : strstr(text, path);
        if (found)
            text = arena_printf(&copies->arena, "%.*s%s%s", (int)(found - text), text,
                                copies->operands[i], found + strlen(path));
    }
    return text;
}
