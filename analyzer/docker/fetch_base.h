// Copying what explains the builds of a container's output base.
#ifndef BZWHY_DOCKER_FETCH_BASE_H
#define BZWHY_DOCKER_FETCH_BASE_H

#include "engine.h"

// `scratch` is a free local path.
bool fetch_is_base(Engine *engine, const char *container, const char *path, const char *scratch);

// With an empty `path`, it looks for the output base.
bool fetch_base(Engine *engine, const char *container, const char *path, const char *copy,
                Error *error);

#endif
