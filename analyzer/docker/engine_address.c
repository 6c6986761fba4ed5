// Finds the engine that the `docker` command would use.
#include <unistd.h>

#include "bzwhy/base/getenv.h"
#include "bzwhy/store/store.h"
#include "engine.h"

static const char *config_directory(Arena *arena) {
    return getenv_or("DOCKER_CONFIG", arena_printf(arena, "%s/.docker", getenv_or("HOME", "")));
}

static const char *read_member(const char *path, const char *member, Arena *arena) {
    json_t *file = json_load_file(path, 0, NULL);
    const char *value = arena_strdup(arena, json_text_at(file, member));
    json_decref(file);
    return *value ? value : NULL;
}

// Docker Desktop and rootless Docker are selected by a context, which is stored under its hash.
static bool use_context(Engine *engine, const char *name, Error *error) {
    Arena *arena = &engine->arena;
    Digest digest = digest_of(str(name));
    const char *hash = arena_strdup(arena, digest_hex(&digest).text);
    const char *config = config_directory(arena);

    engine->address =
        read_member(arena_printf(arena, "%s/contexts/meta/%s/meta.json", config, hash),
                    "Endpoints.docker.Host", arena);
    const char *certificates = arena_printf(arena, "%s/contexts/tls/%s/docker", config, hash);
    if (access(certificates, F_OK) == 0)
        engine->certificates = certificates;
    return engine->address ||
           error_set(error, "there is no Docker context \"%s\"; see `docker context ls`", name);
}

static bool find_address(Engine *engine, Error *error) {
    Arena *arena = &engine->arena;
    const char *context = getenv_or("DOCKER_CONTEXT", NULL);
    engine->address = getenv_or("DOCKER_HOST", NULL);
    if (!engine->address && !context)
        context = read_member(arena_printf(arena, "%s/config.json", config_directory(arena)),
                              "currentContext", arena);
    if (!engine->address && context && strcmp(context, "default") != 0)
        return use_context(engine, context, error);
    if (!engine->address)
        engine->address = "unix:///var/run/docker.sock";
    if (getenv_or("DOCKER_TLS_VERIFY", NULL))
        engine->certificates = getenv_or("DOCKER_CERT_PATH", config_directory(arena));
    return true;
}

bool engine_open(Engine *engine, Error *error) {
    *engine = (Engine){0};
    if (!find_address(engine, error))
        return false;
    Str rest = str(engine->address);
    engine->uses_ssh = str_starts(rest, "ssh://");
    engine->socket = str_skip(&rest, "unix://") ? rest.data : NULL;
    if (engine->socket || engine->uses_ssh) {
        engine->url = "http://docker";
        return true;
    }
    if (!str_skip(&rest, "tcp://") && str_contains(rest, "://"))
        return error_set(error,
                         "cannot use the Docker engine at %s; set DOCKER_HOST to a unix://, tcp:// "
                         "or ssh:// address",
                         engine->address);
    Str host = str_cut(&rest, '/');
    const char *port = engine->certificates ? ":2376" : ":2375";
    engine->url = arena_printf(&engine->arena, "http%s://%.*s%s", engine->certificates ? "s" : "",
                               STR_ARG(host), str_contains(host, ":") ? "" : port);
    return true;
}

void engine_close(Engine *engine) {
    arena_close(&engine->arena);
}
