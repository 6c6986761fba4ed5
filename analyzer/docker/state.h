// The files in $XDG_STATE_HOME/bzwhy/docker:
//
//   owner          a random name for this user's containers, which no image can guess
//   log            messages of the processes in the background
//   watcher-HASH   locked by the watcher of one engine; dated when it was last needed
//   publish-HASH/  how the containers that it serves are to be published
//   volume-HASH    locked while the relay's volume is filled, and not empty once it has been
//   copies/PID     what CONTAINER:/path operands name, while they are read
//   build-HASH.rc  the rc file for `docker build` with one prefix
#ifndef BZWHY_DOCKER_STATE_H
#define BZWHY_DOCKER_STATE_H

#include "bzwhy/docker/docker.h"

// Creates the folder, but not the file.
char *state_path(const char *name, Arena *arena, Error *error);

// What the file of this name is called for one engine.
const char *state_name(const char *name, Engine *engine);
// Opens that file, creating it. Returns -1 on failure.
int state_open(const char *name, Engine *engine, Error *error);

// The name of the label that marks this user's containers.
const char *state_label(Arena *arena, Error *error);

// The label's value.
const char *state_encode_options(const DockerOptions *options, Arena *arena);
bool state_decode_options(const char *value, DockerOptions *options);

#endif
