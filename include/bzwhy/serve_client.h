// How another command reaches the running server of a store.
//
// Whatever its --listen options, a server also answers plain HTTP on a Unix socket inside the
// store. There it always demands a token (see tokens.h), even under --no-auth, so a connection can
// be handed to a container together with a token for one prefix.
#ifndef BZWHY_SERVE_CLIENT_H
#define BZWHY_SERVE_CLIENT_H

#include "bzwhy/error.h"

// A blocking, close-on-exec connection to that socket, or -1 if no server runs on `directory`.
int serve_connect(const char *directory);

// Unless a server runs on `directory`, starts `program serve` on it, detached and listening on that
// socket alone, and waits until it answers. `program` is the path of bzwhy. Such a server gives way
// to one that the user starts later, so connect anew for each use. Its messages go to `serve.log`
// in the store.
bool serve_ensure(const char *program, const char *directory, Error *error);

#endif
