// Everything that is not an entry.
#include "bzwhy/cause/misses.h"
#include "bzwhy/serve/serve_status.h"
#include "bzwhy/store/manage.h"
#include "bzwhy/viewer/viewer.h"
#include "connection.h"

// Counting entries takes every lock of the index, which a scan can be holding.
static Step reply_stats(Connection *connection, const Turn *turn, const char *type,
                        void (*render)(Text *text, const StoreStats *stats)) {
    if (!turn->may_block)
        return STEP_WORKER;
    StoreStats stats;
    store_stats(connection->server->store, &stats);
    Text page = {0};
    render(&page, &stats);
    if (render == status_add_metrics && route_may_see_builds(connection))
        team_add_metrics(connection, &page);
    return reply_page(connection, type, &page);
}

Step pages_status(Connection *connection, Turn *turn) {
    return reply_stats(connection, turn, "application/json", status_add_json);
}

Step pages_metrics(Connection *connection, Turn *turn) {
    return reply_stats(connection, turn, "text/plain; version=0.0.4", status_add_metrics);
}

static void add_home(const Connection *connection, Text *out) {
    const Server *server = connection->server;
    StoreStats stats;
    StoreSamples samples = {0};
    store_stats(server->store, &stats);
    store_samples(server->store, &samples);
    CachePage page = {.stats = &stats, .samples = &samples};
    Misses misses;
    Report report;
    Error error;
    if (!route_may_see_builds(connection))
        page.no_misses = "Commands are shown only to a client that sends a token.";
    else if (stats.results == 0)
        page.no_misses = "No build has uploaded a result yet.";
    else if (misses_explain(&misses,
                            &(MissesOptions){.directory = server->options->directory,
                                             .explain.detailed = true},
                            &error))
        page.misses = &report;
    else
        page.no_misses = error.message;
    if (page.misses)
        report_init(&report, &misses.explanation, NULL);
    view_cache_page(&page, out);
    if (page.misses) {
        report_close(&report);
        misses_close(&misses);
    }
    vec_close(&samples);
}

// Explaining reads much of the store, so it never has more than one of the workers.
Step pages_home(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    if (atomic_exchange(&connection->server->explaining, true))
        return STEP_PAUSE;
    Text page = {0};
    add_home(connection, &page);
    connection->server->explaining = false;
    return reply_page(
        connection, "text/html; charset=utf-8\r\nCache-Control: no-store\r\nX-Frame-Options: DENY",
        &page);
}

Step pages_manage(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    Text page = {0};
    manage_run(connection->server->store, text_str(&connection->exchange.body), &page);
    return reply_page(connection, "application/json", &page);
}
