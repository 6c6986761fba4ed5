// The files in $XDG_STATE_HOME/bzwhy/docker:
//
//   owner          a random name for this user's containers, which no image can guess
//   log            messages of the processes in the background
//   watcher-HASH   locked by the watcher of one engine; dated when it was last needed
//   volume-HASH    locked while the relay's volume is filled, and not empty once it has been
//   copies/PID     what CONTAINER:/path operands name, while they are read
//   build-HASH.rc  the rc file for `docker build` with one prefix
#ifndef BZWHY_DOCKER_STATE_H
#define BZWHY_DOCKER_STATE_H

#include "bzwhy/docker/docker.h"

// Creates the folder, but not the file.
char *state_path(const char *name, Arena *arena, Error *error);

// Opens the file of this name for one engine, creating it. Returns -1 on failure.
int state_open(const char *name, Engine *engine, Error *error);

// The name of the label that marks this user's containers.
const char *state_label(Arena *arena, Error *error);

// The label's value.
const char *state_encode_options(const DockerOptions *options, Arena *arena);
bool state_decode_options(const char *value, DockerOptions *options);

#endif
