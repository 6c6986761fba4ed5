// The JSON that the server's page draws, and asks for again while it is open.

#include "bzwhy/base/json_text.h"
#include "bzwhy/base/units.h"
#include "bzwhy/serve/serve_status.h"
#include "bzwhy/team/fleet.h"
#include "bzwhy/viewer/team.h"
#include "connection.h"

enum { BUILDS_LISTED = 1000, USUAL_DAYS = 30, MOST_DAYS = 100000 };

static void add_prefix(Strings *prefixes, const char *prefix, Arena *arena) {
    if (!strings_have(prefixes, str(prefix)))
        arena_push(arena, prefixes, arena_strdup(arena, prefix));
}

// Those that the token can see. The first is the one that was last published or uploaded to.
static Strings list_prefixes(const Connection *connection, Arena *arena) {
    Server *server = connection->server;
    const char *own = connection->pass.token.prefix, *latest = NULL;
    Strings all = {0}, prefixes = {0};
    int64_t latest_time = -1;
    uv_mutex_lock(&server->catalog->lock);
    vec_each (team, &server->catalog->teams) {
        if (!(*team)->builds.count || !store_prefix_within(str((*team)->prefix), str(own)))
            continue;
        add_prefix(&all, (*team)->prefix, arena);
        if (vec_last(&(*team)->builds)->finished > latest_time)
            latest = *vec_last(&all), latest_time = vec_last(&(*team)->builds)->finished;
    }
    uv_mutex_unlock(&server->catalog->lock);
    CacheUse use = usage_read(server->usage, str(own), str(own), 0, arena);
    bool has_builds = latest != NULL;
    vec_each (row, &use.tokens) {
        int64_t uploaded = usage_times(server->usage, str(row->prefix)).uploaded;
        add_prefix(&all, row->prefix, arena);
        if (!has_builds && uploaded > latest_time)
            latest = row->prefix, latest_time = uploaded;
    }
    add_prefix(&prefixes, latest ? latest : own, arena);
    vec_each (prefix, &all)
        add_prefix(&prefixes, *prefix, arena);
    return prefixes;
}

static json_t *samples_json(Store *store) {
    StoreSamples samples = {0};
    json_t *array = json_array();
    store_samples(store, &samples);
    vec_each (sample, &samples)
        json_array_append_new(array,
                              json_pack("[I I I I I]", (json_int_t)sample->time,
                                        (json_int_t)sample->hits, (json_int_t)sample->misses,
                                        (json_int_t)sample->size, (json_int_t)sample->evicted));
    vec_close(&samples);
    return array;
}

static void add_store(json_t *page, Store *store) {
    StoreStats stats;
    store_stats(store, &stats);
    json_object_set_new(page, "status", status_json(&stats));
    json_object_set_new(page, "samples", samples_json(store));
}

// The list is most of the reply, so it is left out while the page has it.
static void add_builds(json_t *page, const Request *request, const Abstracts *builds,
                       Arena *arena) {
    const char *version =
        arena_printf(arena, "%zu-%.16s", builds->count, builds->count ? vec_last(builds)->id : "");
    json_object_set_new(page, "version", json_string(version));
    if (str_is(request_parameter(request, "have"), version))
        return;
    json_t *list = json_array();
    for (size_t i = builds->count; i-- && builds->count - i <= BUILDS_LISTED;)
        json_array_append_new(list, view_abstract_json(&builds->items[i]));
    json_object_set_new(page, "builds", list);
}

static void add_team(json_t *page, const Connection *connection, Arena *arena) {
    Server *server = connection->server;
    Str prefix = connection->exchange.prefix;
    int64_t days = request_number(&connection->request, "days", USUAL_DAYS);
    int64_t since =
        units_now_millis() - (days < MOST_DAYS ? days : MOST_DAYS) * 24 * 60 * 60 * 1000;
    UsageTimes times = usage_times(server->usage, prefix);
    CacheUse use = team_cache_use(connection, since, arena);
    json_object_set_new(page, "uploaded", json_integer(times.uploaded));
    json_object_set_new(page, "missed", json_integer(times.missed));
    Fleet fleet;
    FleetReport report;
    uv_mutex_lock(&server->catalog->lock);
    const Abstracts *builds = catalog_builds(server->catalog, prefix);
    fleet_init(&fleet, builds, since, use);
    fleet_report_init(&report, &fleet);
    json_object_set_new(page, "fleet", view_fleet_json(&report));
    add_builds(page, &connection->request, builds, arena);
    uv_mutex_unlock(&server->catalog->lock);
    fleet_report_close(&report);
    fleet_close(&fleet);
}

static Step reply_overview(Connection *connection, const Strings *prefixes, Arena *arena) {
    const Pass *pass = &connection->pass;
    json_t *page = json_pack("{so sb so so}", "user", json_text_string(str(pass->token.name)),
                             "needs_token", !connection->server->options->no_auth, "prefix",
                             json_text_string(connection->exchange.prefix), "prefixes",
                             json_text_strings(prefixes));
    if (!pass->token.prefix[0])
        add_store(page, connection->server->store);
    if (prefixes->count)
        add_team(page, connection, arena);
    Text text = {0};
    json_text_add_line(&text, page);
    return reply_page(connection, "application/json\r\nCache-Control: no-store", &text);
}

// It does not wait for the upstream: the page asks again.
Step overview_get(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    Catalog *catalog = connection->server->catalog;
    if (!catalog_is_current(catalog, str(""), 0))
        return STEP_PAUSE;
    Arena arena = {0};
    Strings prefixes = {0};
    if (route_may_see_builds(connection)) {
        prefixes = list_prefixes(connection, &arena);
        if (!connection->exchange.prefix.data)
            connection->exchange.prefix = str(prefixes.items[0]);
        catalog_request(catalog, connection->exchange.prefix);
    } else {
        connection->exchange.prefix = str("");
    }
    Step step = reply_overview(connection, &prefixes, &arena);
    arena_close(&arena);
    return step;
}
