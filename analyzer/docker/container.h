// What the engine says about containers and images, and what follows from it.
#ifndef BZWHY_DOCKER_CONTAINER_H
#define BZWHY_DOCKER_CONTAINER_H

#include "bzwhy/model/build.h"
#include "engine.h"

typedef struct {
    json_t *json, *image;
    const char *id, *name;
    const char *image_identity; // 32 hex digits
} Container;

// The caller releases the result. `is_missing` may be NULL.
json_t *image_inspect(Engine *engine, const char *name, bool *is_missing, Error *error);

// Fails unless it is running. Close it either way.
bool container_open(Container *container, Engine *engine, const char *name, Error *error);
void container_close(Container *container);

// The cache prefix of its image.
const char *container_prefix(const Container *container, Arena *arena);
// Where bzwhy 0.1 kept the results of a build with these `tools` (protocol.h).
const char *container_former_prefix(const Container *container, const char *tools, Arena *arena);

// Variables may hold secrets that no action ever sees, so their values are hashed with `salt`.
void container_describe(const Container *container, const char *salt, Build *build);

// The history that builds in `workspace` belong to: the host's folder that is mounted there, or
// else a name. `workspace` is the container's claim, and may be NULL.
const char *container_project(const Container *container, const char *workspace, Arena *arena);

#endif
