// The server's threads, and what they share.
//
// The main thread accepts connections and deals them out to one event loop for each core. A
// connection is a state machine (connection.h) that its loop runs for as long as each step is
// quick. For a slow step the loop lends the whole connection to a worker thread, which runs the
// same machine until it would wait for the client. So no loop waits for a sync, for eviction or
// for an entry to come from the disk, and an upload of any size needs no buffer of its own.
#ifndef BZWHY_SERVE_SERVER_H
#define BZWHY_SERVE_SERVER_H

#include <openssl/ssl.h>
#include <stdatomic.h>
#include <uv.h>

#include "access.h"
#include "access_log.h"
#include "builds.h"
#include "bzwhy/serve/serve.h"
#include "catalog.h"
#include "listen.h"
#include "systems.h"

enum { DRAIN_MILLIS = 10000 };

typedef struct Connection Connection;
typedef VEC(Connection *) Connections;

typedef struct {
    Server *server;
    uv_loop_t loop;
    uv_thread_t thread;
    uv_async_t bell;
    uv_timer_t clock;
    Connections connections;
    Text buffer; // for the entry being served
    uint64_t drain_until;

    uv_mutex_t inbox_lock;
    Connections inbox; // new connections, and parked ones to wake
    bool told_to_drain;
} Loop;

struct Server {
    const ServeOptions *options;
    Store *store;
    Upstream *upstream; // or NULL
    Gate gate;
    SSL_CTX *tls;
    AccessLog *log;
    Builds builds;
    Systems *systems;
    Usage *usage;
    Catalog *catalog;
    Listeners listeners; // the last is the store's own socket
    bool exposed;        // some listener is beyond loopback
    ServeSetup setup;

    uv_loop_t acceptor;
    uv_signal_t signals[2];
    uv_timer_t clock;
    Loop *loops;
    size_t loop_count, next_loop;
    size_t connection_limit;
    atomic_size_t connection_count;
    atomic_size_t piece_memory; // see pieces.c
    atomic_bool draining, explaining;
};

// accept.c. From here on, a signal to stop waits for serve_run.
void accept_prepare(Server *server);
void accept_close(Server *server);

// loop.c
void loop_start(Loop *loop, Server *server);
// From any thread.
void loop_post(Loop *loop, Connection *connection);
void loop_drain(Loop *loop);
// Once its thread has ended.
void loop_close(Loop *loop);

#endif
