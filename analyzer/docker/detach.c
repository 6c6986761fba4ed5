// Has the relay in a container remove itself.
#include "payload.h"
#include "protocol.h"

static bool run_detach(Engine *engine, const Container *container, bool may_invalidate,
                       Detachment *result, Error *error) {
    Arena *arena = &engine->arena;
    EngineRequest look = {
        "HEAD",
        .path = arena_printf(arena, "/containers/%s/archive?path=" RELAY_HOME, container->id)};
    result->was_attached = engine_call(engine, &look, NULL, error);
    if (!result->was_attached)
        return look.status == 404;

    const char *command[] = {payload_provide(engine, container, error), "detach",
                             may_invalidate ? "--yes" : NULL, NULL};
    Text output = {0};
    int status = 0;
    bool ok =
        command[0] && engine_exec_wait(engine, container->id, command, &output, &status, error);
    const char *said = text_finish(&output, arena);
    if (ok && status == RELAY_NEEDS_CONSENT)
        result->warm_output_base = said;
    else if (ok && status)
        ok = error_set(error, "%s", said);
    return ok;
}

bool docker_detach(Engine *engine, const char *name, bool may_invalidate, Detachment *result,
                   Error *error) {
    *result = (Detachment){0};
    Container container;
    bool ok = container_open(&container, engine, name, error) &&
              (run_detach(engine, &container, may_invalidate, result, error) ||
               error_prefix(error, "container %s", container.name));
    container_close(&container);
    return ok;
}
