// Requests to the bzwhy server that holds a team's builds.
#ifndef BZWHY_TEAM_CLIENT_H
#define BZWHY_TEAM_CLIENT_H

#include "bzwhy/team/closest.h"
#include "bzwhy/team/entry.h"

// NULL where there is none.
typedef struct {
    const char *url; // as for --remote_cache; it may hold a password
    const char *socket, *ca_file;
    Strings headers; // "Name: value"
} TeamServer;

typedef struct {
    TeamServer server;
    const char *shown_url; // without the password, or a final slash
    int64_t deadline;      // of all requests together, in milliseconds of uv_hrtime
    void *curl;
    Arena arena;

    // The largest build that client_source has loaded, which a new one can be added to.
    Strings base_parts; // empty if there is none
    Published published;
    Indexes part_sizes;
} Client;

// Contacts nobody yet. `server` is borrowed.
void client_init(Client *client, TeamServer server, int64_t millis);
void client_close(Client *client);
// Before the pool of the loaded builds is closed.
void client_drop_base(Client *client);

// `path` follows the URL. `body` is for PUT and POST. The reply is appended.
bool client_ask(Client *client, const char *method, const char *path, Str body, Text *reply,
                Error *error);

// Appends the Abstracts that `query`, such as "name=ci", selects; oldest first.
bool client_list(Client *client, const char *query, Abstracts *abstracts, Error *error);

BuildSource client_source(Client *client);

// Appends a StorePresence for each spawn; STORE_NEVER_STORED for a hit, unless `hits_too`.
bool client_presence(Client *client, const Run *run, bool hits_too, Indexes *presence,
                     Error *error);

// Sets `evicted` in the spawns.
bool client_mark_evicted(Client *client, Run *run, Error *error);

#endif
