// The relay as the host carries it: built into bzwhy, or in the file that $BZWHY_RELAY names.
#ifndef BZWHY_DOCKER_PAYLOAD_H
#define BZWHY_DOCKER_PAYLOAD_H

#include "container.h"

// Appends the program, provided that it suits `image`.
bool payload_load(const json_t *image, Text *program, Error *error);

// Copies it to `directory`/relay in a container, with `start` as a second name if that is wanted.
bool payload_install(Engine *engine, const char *container, const char *directory, Str program,
                     bool with_start, Error *error);

// Makes sure that a running container has it, and returns its path there.
const char *payload_provide(Engine *engine, const Container *container, Error *error);

#endif
