// Everything that is not an entry.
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

Step pages_home(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    StoreStats stats;
    Text page = {0};
    store_stats(connection->server->store, &stats);
    view_cache_page(connection->pass.token.prefix[0] ? NULL : &stats, &page);
    return reply_page(connection, HTML_TYPE, &page);
}

// A browser asks for a password only when it is refused, which an anonymous reader of / is not.
Step pages_sign_in(Connection *connection, Turn *turn) {
    (void)turn;
    if (connection->pass.is_anonymous && !connection->server->options->no_auth)
        return route_refuse(connection, 401, "give a token as the password");
    return reply_text(connection, 303, "text/plain\r\nLocation: ./", str(""));
}

Step pages_manage(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    Text page = {0};
    manage_run(connection->server->store, text_str(&connection->exchange.body), &page);
    return reply_page(connection, "application/json", &page);
}
