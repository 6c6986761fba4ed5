// How another command reaches the running server of a store. Whatever its --listen options, a
// server also answers plain HTTP on a Unix socket inside the store, which only the owner can reach.
// `directory` is the store's.
#ifndef BZWHY_SERVE_SERVE_CLIENT_H
#define BZWHY_SERVE_SERVE_CLIENT_H

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"

const char *serve_socket_path(const char *directory, Arena *arena);
bool serve_is_running(const char *directory);

// Unless a server runs, starts `program serve --detached` and waits until it answers. `program` is
// the path of bzwhy. Safe when several race. The server's messages go to `serve.log` in the store.
bool serve_ensure(const char *program, const char *directory, Error *error);

// No field holds a line break.
typedef struct {
    const char *prefix;
    const char *name;   // that no other container has
    const char *image;  // equal for containers that began with the same files
    const char *former; // a prefix that it reads where its own misses, or ""
} ServeContainer;

// A blocking, close-on-exec connection for an untrusted client, or -1. For as long as it lasts, it
// can only read and write entries under its prefix, whatever credentials its requests carry and
// whatever precedes /ac/ or /cas/ in their paths.
int serve_connect_confined(const char *directory, const ServeContainer *container, Error *error);

// The same, over which the server asks about the container's files (system/survey_socket.h). Until
// there is one, the container gets no result that system files stand behind.
int serve_connect_survey(const char *directory, const ServeContainer *container, Error *error);

// Appends HOST:PORT of the server's first TCP listener, provided that it speaks plain HTTP.
bool serve_address(const char *directory, Text *address, Error *error);

// Has the server carry out a request of manage.h, and appends the reply.
bool serve_manage(const char *directory, Str request, Text *reply, Error *error);

#endif
