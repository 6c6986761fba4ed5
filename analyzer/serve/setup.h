// The files in the store that lead Bazel and other commands to its server.
//
// Bazel copies its options into --announce_rc, build events and its own log, so the owner's token
// goes through a credential helper. A request with that token is from the owner's own builds.
// Bazel refuses to run when a helper is missing, so users import the rc file that names it, and the
// two go together when the store is deleted.
//
// A private Unix socket would need --remote_proxy, which cannot be unset, and which also captures
// any other --remote_cache that a --config chooses.
#ifndef BZWHY_SERVE_SETUP_H
#define BZWHY_SERVE_SETUP_H

#include "server.h"

// Writes `address`, `bazelrc` and `credential-helper`, and fills in the server's `setup`.
bool setup_write(Server *server, Error *error);

#endif
