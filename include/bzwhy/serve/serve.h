// The HTTP cache server.
#ifndef BZWHY_SERVE_SERVE_H
#define BZWHY_SERVE_SERVE_H

#include "bzwhy/base/files.h"
#include "bzwhy/store/upstream.h"

#define SERVE_DEFAULT_ADDRESS "127.0.0.1:8975"

typedef struct {
    const char *directory;
    StoreOptions store;
    bool blake3;
    UpstreamOptions upstream; // unless its URL is NULL

    Strings listen; // HOST:PORT or unix:PATH
    bool detached;  // started for another command: if the port is taken, any will do
    const char *tls_certificate, *tls_key;
    int64_t timeout_millis; // of silence within a request

    bool no_auth, anonymous_read;
    bool insecure; // allows the network to reach the cache unguarded, or to see tokens
    const char *htpasswd;
    int access_log; // a descriptor, or -1
} ServeOptions;

typedef struct Server Server;

// Opens the store and binds the listeners. `options` must outlive the server.
Server *serve_open(const ServeOptions *options, Error *error);

// What belongs in ~/.bazelrc, to reach the first listener.
typedef struct {
    Text lines;
    bool holds_token; // only where Bazel could not use a credential helper
} ServeSetup;

const ServeSetup *serve_setup(const Server *server);
// Appends where it listens, and what it stores where.
void serve_add_summary(const Server *server, Text *summary);

// Serves until SIGTERM or SIGINT, then finishes the requests in progress. Fails if it stops
// because the store is gone.
bool serve_run(Server *server, Error *error);
void serve_close(Server *server);

#endif
