// The Abstracts of the builds that are published under each prefix, in memory. The store's entries
// are the truth (team/entry.h), and the catalog is read from them at the start. A thread does that,
// keeps the newest builds from eviction, and exchanges lists with the upstream. No event loop takes
// the catalog's lock.
#ifndef BZWHY_SERVE_CATALOG_H
#define BZWHY_SERVE_CATALOG_H

#include <uv.h>

#include "bzwhy/base/map.h"
#include "bzwhy/store/builds.h"
#include "usage.h"

enum { CATALOG_PREFIX_LIMIT = 256, CATALOG_BUILD_LIMIT = 10000 };

enum { LISTED_HERE = 1, LISTED_UPSTREAM = 2 };

// The builds of one prefix.
typedef struct {
    char prefix[STORE_PREFIX_LIMIT + 1];
    StoreSpace space;      // where its entries are
    Abstracts builds;      // oldest first
    Map listed;            // from the hash of an id to where it is listed
    size_t garbage;        // builds that are gone, and still in the arena
    uint64_t wanted, done; // exchanges with the upstream
    int rechecks;          // further ones, to see that ours were not overwritten
} Team;

typedef struct {
    Store *store;
    Upstream *upstream; // or NULL
    Usage *usage;
    bool blake3;

    uv_mutex_t lock;
    VEC(Team *) teams;
    bool is_read, stopping;
    uv_cond_t wake;
    uv_thread_t thread;
    uint64_t kept_at; // the bytes that the store had received by then
} Catalog;

// catalog_thread.c
Catalog *catalog_open(Store *store, Upstream *upstream, Usage *usage, bool blake3);
void catalog_close(Catalog *catalog);

// Asks for the upstream's latest list, and returns a ticket for catalog_is_current.
uint64_t catalog_request(Catalog *catalog, Str prefix);
bool catalog_is_current(Catalog *catalog, Str prefix, uint64_t ticket);

// catalog.c
// Lists the build whose result the store has under this key.
bool catalog_add_stored(Catalog *catalog, Str prefix, const Digest *key, Error *error);

// The rest need the lock.

// NULL if the prefix is too long, if there are too many, or if it is new and not to be made.
Team *catalog_team(Catalog *catalog, Str prefix, bool make);
// Without those that were evicted or purged. Never NULL.
const Abstracts *catalog_builds(Catalog *catalog, Str prefix);
bool team_add(Team *team, Str line, uint32_t where, Error *error);
uint32_t team_listed(const Team *team, const char *id);
void team_close(Team *team);

// Appends the lines of the newest that finished since then. `name` may be empty.
void catalog_add_lines(const Abstracts *builds, Str name, int64_t since, size_t most, Text *lines);

#endif
