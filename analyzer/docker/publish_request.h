// A container that outlives the command that prepared it is served by a process with another's
// environment. So the variables that ask for publishing wait in a private file, which a label of
// the container names. They hold a token, and are kept only while the watcher runs.
#ifndef BZWHY_DOCKER_PUBLISH_REQUEST_H
#define BZWHY_DOCKER_PUBLISH_REQUEST_H

#include "container.h"

// Gives this process the variables that the container's label names, if it has one.
bool publish_request_adopt(Engine *engine, const Container *container, Error *error);

bool publish_requests_forget(Engine *engine, Error *error);

#endif
