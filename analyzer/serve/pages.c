// Everything that is not an entry.
#include "bzwhy/manage.h"
#include "bzwhy/serve_status.h"
#include "connection.h"

static Step reply_page(Connection *connection, const char *type, Text *page) {
    Step step = reply_text(connection, 200, type, text_str(page));
    text_close(page);
    return step;
}

// Counting entries takes every lock of the index, which a scan can be holding.
static Step reply_stats(Connection *connection, const Turn *turn, const char *type,
                        void (*render)(Text *text, const StoreStats *stats)) {
    if (!turn->may_block)
        return STEP_WORKER;
    StoreStats stats;
    store_stats(connection->server->store, &stats);
    Text page = {0};
    render(&page, &stats);
    return reply_page(connection, type, &page);
}

Step pages_status(Connection *connection, Turn *turn) {
    return reply_stats(connection, turn, "application/json", status_add_json);
}

Step pages_metrics(Connection *connection, Turn *turn) {
    return reply_stats(connection, turn, "text/plain; version=0.0.4", status_add_metrics);
}

Step pages_manage(Connection *connection, Turn *turn) {
    if (!turn->may_block)
        return STEP_WORKER;
    Text page = {0};
    manage_run(connection->server->store, text_str(&connection->exchange.body), &page);
    return reply_page(connection, "application/json", &page);
}
