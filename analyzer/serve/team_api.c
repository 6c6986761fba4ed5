// What `bzwhy publish`, `--against` and `fleet` ask of the server, beside entries.
#include <inttypes.h>

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/store/store_stats.h"
#include "bzwhy/team/entry.h"
#include "bzwhy/team/fleet.h"
#include "connection.h"

enum { PATIENCE_MICROS = 3000000 };

Step team_await_catalog(Connection *connection, const Turn *turn) {
    Catalog *catalog = connection->server->catalog;
    Exchange *exchange = &connection->exchange;
    if (!turn->may_block)
        return STEP_WORKER;
    if (!exchange->waiting_since) {
        exchange->waiting_since = units_now_micros();
        exchange->ticket = catalog_request(catalog, exchange->prefix);
    }
    bool late = units_now_micros() - exchange->waiting_since > PATIENCE_MICROS;
    return catalog_is_current(catalog, exchange->prefix, late ? 0 : exchange->ticket) ? STEP_ON
                                                                                      : STEP_PAUSE;
}

static void add_lines(const Connection *connection, Text *lines) {
    Catalog *catalog = connection->server->catalog;
    const Request *request = &connection->request;
    uv_mutex_lock(&catalog->lock);
    catalog_add_lines(catalog_builds(catalog, connection->exchange.prefix),
                      request_parameter(request, "name"), request_number(request, "since", 0),
                      (size_t)request_number(request, "newest", CATALOG_BUILD_LIMIT), lines);
    uv_mutex_unlock(&catalog->lock);
}

Step team_list(Connection *connection, Turn *turn) {
    Step step = team_await_catalog(connection, turn);
    if (step != STEP_ON)
        return step;
    Text lines = {0};
    add_lines(connection, &lines);
    return reply_page(connection, "application/jsonl", &lines);
}

// For a server that has this one as its upstream.
Step team_get_catalog(Connection *connection, Turn *turn) {
    Step step = team_await_catalog(connection, turn);
    if (step != STEP_ON)
        return step;
    Text lines = {0}, result = {0};
    add_lines(connection, &lines);
    entry_pack_catalog(text_str(&lines), &result);
    text_close(&lines);
    return reply_page(connection, "application/octet-stream", &result);
}

// Whoever is told that a build is published may throw its machine away.
static Step acknowledge(Connection *connection, Turn *turn) {
    Step step = team_await_catalog(connection, turn);
    return step == STEP_ON ? reply_text(connection, 200, NULL, str("")) : step;
}

Step team_register(Connection *connection, Turn *turn) {
    Error error;
    if (!turn->may_block)
        return STEP_WORKER;
    if (!catalog_add_stored(connection->server->catalog, str(connection->space.prefix),
                            &connection->exchange.digest, &error))
        return route_refuse(connection, 400, "%s", error.message);
    connection->exchange.handler = acknowledge;
    return STEP_ON;
}

Step team_presence(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    const Server *server = connection->server;
    Text digits = {0};
    Digest key;
    for (Str keys = text_str(&connection->exchange.body); keys.size >= sizeof key;
         keys = str_from(keys, sizeof key)) {
        memcpy(&key, keys.data, sizeof key);
        StorePresence presence = store_presence(server->store, connection->exchange.prefix, &key);
        bool held = presence_is_held(presence);
        // With an upstream, eviction loses nothing.
        int answer = !server->upstream ? (int)presence : held ? STORE_HELD : PRESENCE_UNKNOWN;
        text_add_char(&digits, (char)('0' + answer));
    }
    return reply_page(connection, "text/plain", &digits);
}

CacheUse team_cache_use(const Connection *connection, int64_t since, Arena *arena) {
    Server *server = connection->server;
    CacheUse use = usage_read(server->usage, str(connection->pass.token.prefix),
                              connection->exchange.prefix, since, arena);
    use.max_size = store_load(server->store).max_size;
    return use;
}

Step team_usage(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    Arena arena = {0};
    Text page = {0};
    CacheUse use =
        team_cache_use(connection, request_number(&connection->request, "since", 0), &arena);
    json_text_add_line(&page, cache_use_json(&use));
    arena_close(&arena);
    return reply_page(connection, "application/json", &page);
}

static void add_label(Text *text, const char *name, const char *value) {
    Text valid = {0};
    utf8_add_valid(&valid, str(value));
    text_printf(text, "%s=\"", name);
    for (const char *c = text_str(&valid).data; *c; c++) {
        if (strchr("\\\"\n", *c))
            text_add_char(text, '\\');
        text_add_char(text, (char)(*c == '\n' ? 'n' : *c));
    }
    text_add(text, str("\","));
    text_close(&valid);
}

static void add_rate(Text *text, const char *metric, const char *label, const char *prefix,
                     const HitRate *rate) {
    for (int missed = 0; missed < 2; missed++) {
        text_printf(text, "%s{", metric);
        add_label(text, "prefix", prefix);
        add_label(text, label, rate->name);
        text_printf(text, "outcome=\"%s\"} %" PRIu64 "\n", missed ? "miss" : "hit",
                    missed ? rate->misses : rate->hits);
    }
}

void team_add_metrics(const Connection *connection, Text *text) {
    Catalog *catalog = connection->server->catalog;
    Arena arena = {0};
    CacheUse use = team_cache_use(connection, 0, &arena);
    text_add(text, str("# HELP bzwhy_lookups_total Lookups of an action, by prefix and token.\n"
                       "# TYPE bzwhy_lookups_total counter\n"));
    vec_each (row, &use.tokens)
        add_rate(text, "bzwhy_lookups_total", "token", row->prefix, row);
    arena_close(&arena);
    text_add(text, str("# HELP bzwhy_machine_actions Actions of the last day's published builds.\n"
                       "# TYPE bzwhy_machine_actions gauge\n"));
    int64_t since = units_now_millis() - INT64_C(24) * 60 * 60 * 1000;
    uv_mutex_lock(&catalog->lock);
    vec_each (team, &catalog->teams) {
        Fleet fleet;
        fleet_init(&fleet, catalog_builds(catalog, str((*team)->prefix)), since, (CacheUse){0});
        vec_each (machine, &fleet.machines)
            add_rate(text, "bzwhy_machine_actions", "machine", (*team)->prefix, machine);
        fleet_close(&fleet);
    }
    uv_mutex_unlock(&catalog->lock);
}
