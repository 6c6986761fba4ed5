// Copying a file or folder out of a container, which may be stopped.
#ifndef BZWHY_DOCKER_FETCH_FILE_H
#define BZWHY_DOCKER_FETCH_FILE_H

#include "engine.h"

// For the container of an operand, which may have been meant as a file. `json` may be NULL.
bool fetch_inspect(Engine *engine, const char *container, json_t **json, Error *error);

// Where `*path` is a link, only sets it to the target.
bool fetch_file_or_link(Engine *engine, const char *container, const char **path, const char *copy,
                        Error *error);

// Follows links.
bool fetch_file(Engine *engine, const char *container, const char *path, const char *copy,
                Error *error);

#endif
