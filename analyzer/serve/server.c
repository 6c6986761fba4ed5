// Opening and closing the server.
#include "server.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "bzwhy/store/store_stats.h"
#include "setup.h"
#include "transport.h"

static bool check_exposure(Server *server, Error *error) {
    const ServeOptions *options = server->options;
    vec_each (where, &options->listen) {
        bool local;
        if (!listen_is_local(*where, &local, error))
            return false;
        server->exposed = server->exposed || !local;
        if (local || options->insecure)
            continue;
        if (options->no_auth)
            return error_set(error,
                             "with --no-auth, anyone who can reach %s could read and poison the "
                             "cache; add --allow-insecure if you mean that",
                             *where);
        if (!options->tls_certificate)
            return error_set(error,
                             "tokens would cross the network to %s in clear text; give --tls-cert "
                             "and --tls-key, or --allow-insecure",
                             *where);
    }
    return true;
}

static bool open_credentials(Server *server, Error *error) {
    const ServeOptions *options = server->options;
    server->gate.anonymous = options->no_auth          ? ACCESS_WRITE
                             : options->anonymous_read ? ACCESS_READ
                                                       : ACCESS_NONE;
    if (options->tls_certificate)
        server->tls = transport_tls_open(options->tls_certificate, options->tls_key, error);
    if (options->tls_certificate && !server->tls)
        return false;
    if (options->htpasswd)
        server->gate.htpasswd = htpasswd_open(options->htpasswd, error);
    return !options->htpasswd || server->gate.htpasswd;
}

static bool add_listener(Server *server, const char *where, bool is_private, Error *error) {
    const ServeOptions *options = server->options;
    // Where every request needs a token, the token guards the socket as it does a port.
    bool shared = !is_private && server->gate.anonymous == ACCESS_NONE;
    Listener listener;
    if (!listen_open(&listener, where, options->detached, shared, error))
        return false;
    listener.is_private = is_private;
    vec_push(&server->listeners, listener);
    return true;
}

// The store's own socket comes last: once that answers, other commands count on the rest.
static bool open_listeners(Server *server, Error *error) {
    const ServeOptions *options = server->options;
    vec_each (where, &options->listen) {
        if (!add_listener(server, *where, false, error))
            return false;
    }
    Arena arena = {0};
    const char *own = arena_printf(&arena, "unix:%s/" STORE_SOCKET, options->directory);
    bool ok = setup_write(server, error) && add_listener(server, own, true, error);
    arena_close(&arena);
    return ok;
}

Server *serve_open(const ServeOptions *options, Error *error) {
    Server *server = memory_alloc(1, sizeof *server);
    server->options = options;
    pthread_mutex_init(&server->builds.lock, NULL);
    bool ok = check_exposure(server, error) && open_credentials(server, error);
    if (ok && options->upstream.url) {
        server->upstream = upstream_open(&options->upstream, error);
        ok = server->upstream != NULL;
    }
    if (ok)
        server->store = store_open_writable(options->directory, &options->store, error);
    if (server->store)
        server->gate.tokens = tokens_open(options->directory, error);
    if (!server->gate.tokens || !open_listeners(server, error)) {
        serve_close(server);
        return NULL;
    }
    if (options->access_log >= 0)
        server->log = access_log_open(options->access_log);
    StoreStats stats;
    store_stats(server->store, &stats);
    server->systems = systems_open(options->directory, stats.max_size);
    server->usage = usage_open(options->directory);
    store_on_conflict(server->store, usage_note_conflict, server->usage);
    accept_prepare(server);
    if (server->upstream)
        upstream_start(server->upstream, server->store);
    server->catalog = catalog_open(server->store, server->upstream, server->usage, options->blake3);
    return server;
}

void serve_close(Server *server) {
    vec_each (listener, &server->listeners)
        listen_close(listener);
    vec_close(&server->listeners);
    access_log_close(server->log);
    catalog_close(server->catalog);
    upstream_close(server->upstream, DRAIN_MILLIS);
    usage_close(server->usage);
    systems_close(server->systems);
    store_close(server->store);
    // Only now: TSan does not see libuv close a descriptor, and takes its reuse for a race.
    accept_close(server);
    tokens_close(server->gate.tokens);
    htpasswd_close(server->gate.htpasswd);
    SSL_CTX_free(server->tls);
    text_close(&server->setup.lines);
    pthread_mutex_destroy(&server->builds.lock);
    free(server);
}

const ServeSetup *serve_setup(const Server *server) {
    return &server->setup;
}

void serve_add_summary(const Server *server, Text *summary) {
    StoreStats stats;
    store_stats(server->store, &stats);
    text_printf(summary, "serving %s (%s of %s used) on", server->options->directory,
                units_bytes(stats.size).text, units_bytes(stats.max_size).text);
    vec_each (listener, &server->listeners) {
        if (!listener->is_private)
            text_printf(summary, "%s %s", listener > server->listeners.items ? "," : "",
                        listener->path ? listener->path : listener->address);
    }
}
