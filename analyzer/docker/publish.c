// Publishes the builds that were recorded in a container.
#include "bzwhy/base/getenv.h"
#include "bzwhy/docker/docker.h"
#include "bzwhy/history/archive.h"
#include "bzwhy/record/publishing.h"
#include "bzwhy/record/team_server.h"
#include "bzwhy/serve/serve_client.h"
#include "bzwhy/store/tokens.h"

// A container's options are untrusted, and so is a workspace that it can write to. Either could
// name a credential helper for the host to run, or a proxy to send the token to.
static bool find_server(const Build *build, TeamServer *server, Arena *arena, Error *error) {
    if (getenv_or("BZWHY_SERVER", NULL))
        return team_server_find_at_home(server, arena, error);
    if (!build->own_cache)
        return error_set(error, "it used no bzwhy cache, and BZWHY_SERVER is not set");
    const char *store = store_default_directory(arena, error);
    TokenSecret owner;
    if (!store || !tokens_owner(store, &owner, error))
        return false;
    Text address = {0};
    serve_address(store, &address, error);
    *server = (TeamServer){.url = arena_printf(arena, "http://%s/%s",
                                               address.size ? address.data : "localhost",
                                               build->own_cache),
                           .socket = serve_socket_path(store, arena)};
    arena_push(arena, &server->headers,
               arena_printf(arena, "Authorization: Bearer %s", owner.text));
    text_close(&address);
    return true;
}

static const char *publish_entry(History *history, const HistoryEntry *entry, Arena *arena) {
    Pool pool;
    Runs runs = {0};
    TeamServer server;
    Text link = {0};
    Error error;
    pool_init(&pool);
    bool ok = history_load(history, entry, &pool, &runs, &error) &&
              find_server(&entry->build, &server, &history->arena, &error) &&
              publishing_send(publishing_name(), server, runs.items, &link, &error);
    const char *outcome = publishing_outcome(ok ? link.data : NULL, &error, arena);
    text_close(&link);
    runs_close(&runs);
    pool_close(&pool);
    return outcome;
}

typedef struct {
    const char *container;
    int64_t since;
    Arena *arena;
    Strings lines;
} Wanted;

static void publish_wanted(History *history, void *context) {
    Wanted *wanted = context;
    Error ignored;
    archive_read_index(history, &ignored);
    vec_each (entry, &history->entries)
        if (entry->finished >= wanted->since && entry->build.container.id &&
            str_starts(str(wanted->container), entry->build.container.id))
            arena_push(wanted->arena, &wanted->lines, publish_entry(history, entry, wanted->arena));
}

Strings docker_publish(const char *container, int64_t since, Arena *arena) {
    Wanted wanted = {.container = container, .since = since, .arena = arena};
    archive_each(publish_wanted, &wanted);
    return wanted.lines;
}
