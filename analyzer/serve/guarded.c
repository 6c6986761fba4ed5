// Reading and writing entries for a client whose system the server can see (store/guard.h).
#include "bzwhy/base/units.h"
#include "bzwhy/store/guard.h"
#include "connection.h"

enum {
    // Where builds overlap, only a new connection tells that one began.
    CONNECTION_GRACE_MICROS = 1000000,
    // How long a change during a build can go unnoticed. A look costs a fiftieth of that.
    UPLOAD_GRACE_MICROS = 2000000,
};

// A proxy on this machine brings other machines' builds, but with tokens of their own.
static bool is_own_build(const Connection *connection) {
    Str peer = str(connection->peer);
    const Pass *pass = &connection->pass;
    return str_starts(request_field(&connection->request, FIELD_USER_AGENT), "bazel/") &&
           (str_is_one_of(peer, "unix ::1") || str_starts_one_of(peer, "127. ::ffff:127.")) &&
           (pass->token.access == ACCESS_OWNER || connection->server->options->no_auth);
}

// Its system is NULL for any other client. A container tells when each of its builds begins.
static Guard guard_of(const Connection *connection) {
    Server *server = connection->server;
    Guard guard = {server->store, connection->site.container, 0, &connection->space};
    if (connection->is_confined || !connection->exchange.is_result || !is_own_build(connection))
        return guard;
    int64_t opened = connection->site.opened - CONNECTION_GRACE_MICROS;
    guard.system = systems_local(server->systems);
    guard.since = connection->build->started > opened ? connection->build->started : opened;
    return guard;
}

static StoreOutcome get_in(Connection *connection, const StoreSpace *space, Guard *guard,
                           Turn *turn, StoreBody *body) {
    Exchange *exchange = &connection->exchange;
    StoreOutcome outcome = (exchange->is_result ? store_get_result : store_get_blob)(
        guard->store, space, &exchange->digest, turn->may_block, turn->buffer, body);
    if (outcome != STORE_OK || !exchange->is_result || !guard->system)
        return outcome;
    if (!turn->may_block) {
        store_body_close(body);
        return STORE_WOULD_BLOCK;
    }
    // Its copy would replace ours, which other systems still use.
    exchange->asked_upstream = true;
    outcome = guard_get_result(guard, space, &exchange->digest, turn->buffer, body);
    guard->refusals = NULL; // the first is about the newer result
    return outcome;
}

StoreOutcome guarded_get(Connection *connection, Turn *turn, StoreBody *body) {
    Guard guard = guard_of(connection);
    StoreOutcome outcome = get_in(connection, &connection->space, &guard, turn, body);
    const StoreSpace *former = connection->site.former;
    return outcome == STORE_MISSING && former ? get_in(connection, former, &guard, turn, body)
                                              : outcome;
}

StoreOutcome guarded_finish_put(Connection *connection, const Turn *turn, Error *error) {
    Exchange *exchange = &connection->exchange;
    Guard guard = guard_of(connection);
    if (!exchange->is_result || !guard.system)
        return store_upload_finish(exchange->upload, turn->may_block, error);
    int64_t recently = units_now_micros() - UPLOAD_GRACE_MICROS;
    guard.since = guard.since > recently ? guard.since : recently;
    return turn->may_block ? guard_finish_upload(&guard, exchange->upload, error)
                           : STORE_WOULD_BLOCK;
}
