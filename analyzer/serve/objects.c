// GET, HEAD and PUT of results and blobs.
#include "bzwhy/base/units.h"
#include "bzwhy/store/store_stats.h"
#include "connection.h"

// Reading a published build is no lookup.
static void count_miss(Connection *connection) {
    Store *store = connection->server->store;
    const Exchange *exchange = &connection->exchange;
    const StoreSpace *space = &connection->space;
    if (space->holds_builds)
        return;
    store_count(store, exchange->is_result ? COUNT_RESULT_MISSES : COUNT_BLOB_MISSES, 1);
    if (!exchange->is_result)
        return;
    atomic_fetch_add_explicit(&connection->usage->misses, 1, memory_order_relaxed);
    atomic_store_explicit(&connection->usage->missed, units_now_micros(), memory_order_relaxed);
    if (store_result_was_evicted(store, space, &exchange->digest)) {
        store_count(store, COUNT_EVICTED_MISSES, 1);
        usage_note_eviction(connection->usage, store_size_to_keep(store, space, &exchange->digest));
    }
}

static void count_hit(Connection *connection) {
    bool is_result = connection->exchange.is_result;
    if (connection->space.holds_builds)
        return;
    store_count(connection->server->store, is_result ? COUNT_RESULT_HITS : COUNT_BLOB_HITS, 1);
    if (is_result)
        atomic_fetch_add_explicit(&connection->usage->hits, 1, memory_order_relaxed);
}

static bool sends_zstd(const Connection *connection, const StoreBody *body) {
    const Request *request = &connection->request;
    if (connection->exchange.is_result || request->method == HTTP_HEAD)
        return false;
    ZstdWish wish = request_zstd_wish(request);
    // Compressing on the way needs a chunked reply, which HTTP/1.0 lacks.
    return body->zstd ? wish != ZSTD_UNWANTED : wish == ZSTD_DEMANDED && request->parser.http_minor;
}

Step objects_get(Connection *connection, Turn *turn) {
    const Exchange *exchange = &connection->exchange;
    StoreBody body;
    StoreOutcome outcome = guarded_get(connection, turn, &body);
    if (outcome == STORE_WOULD_BLOCK)
        return turn->may_block ? STEP_PAUSE : STEP_WORKER;
    if (outcome == STORE_MISSING && connection->server->upstream && !exchange->asked_upstream)
        return STEP_PARK;
    if (outcome == STORE_MISSING) {
        count_miss(connection);
        return reply_text(connection, 404, NULL, str(""));
    }
    if (outcome != STORE_OK)
        return route_refuse(connection, 503, "cannot read from the store");
    count_hit(connection);
    return reply_body(connection, turn, &body, sends_zstd(connection, &body));
}

// Bazel tries again after a 503, but not after the others.
static Step refuse_upload(Connection *connection, StoreOutcome outcome, const Error *error) {
    if (outcome != STORE_FAILED)
        store_count(connection->server->store,
                    outcome == STORE_FULL ? COUNT_REFUSED_FULL : COUNT_REFUSED_INVALID, 1);
    int status = outcome == STORE_FULL        ? 507
                 : outcome == STORE_TOO_LARGE ? 413
                 : outcome == STORE_INVALID   ? 400
                                              : 503;
    return route_refuse(connection, status, "%s", error->message);
}

static Step finish_put(Connection *connection, Turn *turn) {
    Error error;
    StoreOutcome outcome = guarded_finish_put(connection, turn, &error);
    if (outcome == STORE_WOULD_BLOCK)
        return turn->may_block ? STEP_PAUSE : STEP_WORKER;
    if (outcome == STORE_OK && connection->space.holds_builds && connection->exchange.is_result) {
        connection->exchange.handler = team_register;
        return STEP_ON;
    }
    if (outcome == STORE_OK && connection->exchange.is_result)
        atomic_store_explicit(&connection->usage->uploaded, units_now_micros(),
                              memory_order_relaxed);
    return outcome == STORE_OK ? reply_text(connection, 200, NULL, str(""))
                               : refuse_upload(connection, outcome, &error);
}

// The builds that another server lists arrive by themselves.
static Step discard_put(Connection *connection, Turn *turn) {
    return turn->may_block ? reply_text(connection, 200, NULL, str("")) : STEP_WORKER;
}

void objects_take(Connection *connection, Str bytes) {
    Error error;
    StoreOutcome outcome = store_upload_write(connection->exchange.upload, bytes, &error);
    if (outcome != STORE_OK)
        refuse_upload(connection, outcome, &error);
}

static bool parse_size(Str digits, uint64_t *size) {
    *size = digits.size ? strtoull(digits.data, NULL, 10) : STORE_SIZE_UNKNOWN;
    return !digits.size || (digits.size < 20 && str_is_number(digits));
}

Step objects_begin_put(Connection *connection) {
    const Request *request = &connection->request;
    Exchange *exchange = &connection->exchange;
    StoreTarget target = {
        .space = connection->space,
        .digest = exchange->digest,
        .is_result = exchange->is_result,
        .zstd = request_field_is(request, FIELD_CONTENT_ENCODING, "zstd"),
        .size = request->length,
        .build = exchange->is_result ? connection->build->started : 0,
    };
    if (!target.zstd && request_field(request, FIELD_CONTENT_ENCODING).size > 0 &&
        !request_field_is(request, FIELD_CONTENT_ENCODING, "identity"))
        return route_refuse(connection, 415, "the only Content-Encoding understood is zstd");
    if (target.zstd && !parse_size(request_field(request, FIELD_DIGEST_SIZE), &target.size))
        return route_refuse(connection, 400, "X-Digest-SizeBytes is not a number");
    Error error;
    StoreOutcome outcome =
        store_upload_begin(connection->server->store, &target, &exchange->upload, &error);
    exchange->handler = exchange->is_catalog ? discard_put : finish_put;
    return outcome == STORE_OK ? STEP_ON : refuse_upload(connection, outcome, &error);
}
