#include "connection.h"

#include <stdio.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"

enum {
    WINDOW = 256 << 10,
    // What is read with a head may have to be put aside for a worker, so it is kept small.
    HEAD_WINDOW = 64 << 10,
    LOOP_BUDGET = 2 << 20,
    WORKER_BUDGET = 8 << 20,
    REQUEST_COST = 32 << 10, // so that a deep pipeline also takes turns
    SMALL_BODY_LIMIT = 64 << 10,
};

static void take_body(void *context, Str bytes) {
    Connection *connection = context;
    Exchange *exchange = &connection->exchange;
    if (exchange->upload)
        objects_take(connection, bytes);
    else if (!exchange->keeps_body)
        exchange->tolerance -= bytes.size < exchange->tolerance ? bytes.size : exchange->tolerance;
    else if (exchange->body.size + bytes.size <= SMALL_BODY_LIMIT)
        text_add(&exchange->body, bytes);
    else
        route_refuse(connection, 413, "the request is too large");
}

Connection *connection_open(Server *server, int fd, const Listener *listener, const char *peer) {
    Connection *connection = memory_alloc(1, sizeof *connection);
    connection->server = server;
    connection->is_private = listener->is_private;
    connection->reply.body.fd = -1;
    connection->site.opened = units_now_micros();
    snprintf(connection->peer, sizeof connection->peer, "%s", peer);
    transport_open(&connection->transport, fd, listener->path ? NULL : server->tls);
    request_init(&connection->request, take_body, connection);
    server->connection_count++;
    return connection;
}

static bool is_spooling(const Exchange *exchange) {
    return exchange->upload && !store_upload_is_quick(exchange->upload);
}

bool connection_has_files(const Connection *connection) {
    return is_spooling(&connection->exchange) || connection->reply.body.fd >= 0;
}

void connection_close_files(Connection *connection) {
    store_upload_close(connection->exchange.upload);
    connection->exchange.upload = NULL;
    reply_reset(connection);
}

static void end_exchange(Connection *connection) {
    connection_close_files(connection);
    text_close(&connection->exchange.body);
    connection->exchange = (Exchange){0};
    request_reset(&connection->request);
}

void connection_close(Connection *connection) {
    end_exchange(connection);
    builds_leave(&connection->server->builds, connection->build);
    systems_release(connection->server->systems, connection->site.container);
    free(connection->site.former);
    transport_close(&connection->transport);
    request_close(&connection->request);
    pass_close(&connection->pass);
    text_close(&connection->reply.out);
    text_close(&connection->unread);
    connection->server->connection_count--;
    free(connection);
}

bool connection_is_idle(const Connection *connection) {
    return connection->phase == PHASE_HEAD && !connection->request.begun &&
           connection->unread.size == 0;
}

static Step send_refusal(Connection *connection) {
    return reply_text(connection, connection->exchange.refusal, "text/plain; charset=utf-8",
                      text_str(&connection->exchange.body));
}

// The rest of the request will not be read, so the connection cannot go on.
static Step break_off(Connection *connection) {
    connection->request.keep_alive = false;
    return send_refusal(connection);
}

static Step time_out(Connection *connection, const Turn *turn) {
    if (!turn->may_block && is_spooling(&connection->exchange))
        return STEP_WORKER;
    route_refuse(connection, 408, "the request did not arrive in time");
    return break_off(connection);
}

static Step fill(Connection *connection, Turn *turn) {
    Transport *transport = &connection->transport;
    bool pending = transport_has_input(transport);
    if (!pending && (turn->drained || turn->budget <= 0))
        return STEP_READ;
    if (!turn->may_block && transport_is_shaking_hands(transport))
        return STEP_WORKER;
    size_t size = connection->phase == PHASE_HEAD ? HEAD_WINDOW : WINDOW;
    int64_t got = transport_read(transport, turn->window, size);
    if (got < 0)
        return got == TRANSPORT_WANTS_READ    ? STEP_READ
               : got == TRANSPORT_WANTS_WRITE ? STEP_WRITE
                                              : STEP_CLOSE;
    turn->input = (Str){turn->window, (size_t)got};
    turn->budget -= got;
    return STEP_ON;
}

static Step parse(Connection *connection, Turn *turn) {
    Exchange *exchange = &connection->exchange;
    if (!turn->may_block && is_spooling(exchange))
        return STEP_WORKER;
    switch (request_parse(&connection->request, &turn->input)) {
    case REQUEST_HEAD:
        connection->phase = PHASE_ROUTE;
        return STEP_ON;
    case REQUEST_WHOLE:
        connection->phase = PHASE_HANDLE;
        return STEP_ON;
    case REQUEST_MALFORMED:
        route_refuse(connection, 400, "this is not valid HTTP: %s",
                     llhttp_get_error_reason(&connection->request.parser));
        return break_off(connection);
    case REQUEST_TOO_LONG:
        route_refuse(connection, 431, "the request's head is larger than %d KiB",
                     REQUEST_HEAD_LIMIT >> 10);
        return break_off(connection);
    case REQUEST_MORE:
        break;
    }
    if (exchange->refusal && exchange->tolerance == 0)
        return break_off(connection);
    return fill(connection, turn);
}

static Step admit(Connection *connection, Turn *turn) {
    Step step = route(connection, turn);
    if (step != STEP_ON)
        return step;
    const Request *request = &connection->request;
    Exchange *exchange = &connection->exchange;
    bool waits = request->length > 0 && request_field_is(request, FIELD_EXPECT, "100-continue");
    if (request->length > 0 && !exchange->upload && !exchange->keeps_body && !exchange->refusal)
        route_refuse(connection, 400, "this request takes no body");
    if (exchange->refusal &&
        (waits || (request->length != UINT64_MAX && request->length > exchange->tolerance)))
        return break_off(connection);
    connection->phase = PHASE_BODY;
    return waits ? reply_text(connection, 100, NULL, str("")) : STEP_ON;
}

static void log_exchange(const Connection *connection) {
    const Request *request = &connection->request;
    bool uploaded = request->method == HTTP_PUT && request->length != UINT64_MAX;
    // A confined client's path can hold its relay's secret.
    Str path = request_path(request);
    enum { ENTRY_PATH = sizeof "/cas/" - 1 + 64 };
    if (connection->is_confined)
        path = path.size >= ENTRY_PATH ? str_from(path, path.size - ENTRY_PATH) : str("-");
    access_log_add(connection->server->log, connection->peer, connection->pass.token.name,
                   llhttp_method_name(request->method), path, connection->reply.status,
                   uploaded ? request->length : connection->reply.length);
}

static Step send_reply(Connection *connection, Turn *turn) {
    Step step = reply_send(connection, turn);
    if (step != STEP_ON)
        return step;
    if (connection->reply.status == 100) {
        reply_reset(connection);
        connection->phase = PHASE_BODY;
        return STEP_ON;
    }
    if (connection->server->log)
        log_exchange(connection);
    connection->has_answered = connection->has_answered || connection->pass.token.access;
    connection->phase = connection->reply.closes ? PHASE_LINGER : PHASE_HEAD;
    connection->deadline = 0;
    if (connection->reply.closes)
        transport_end_writing(&connection->transport);
    end_exchange(connection);
    // The next request is rarely there yet, so polling for it saves a read.
    turn->drained = true;
    turn->budget -= REQUEST_COST;
    return turn->budget <= 0 && turn->input.size > 0 ? STEP_WRITE : STEP_ON;
}

static Step advance(Connection *connection, Turn *turn) {
    switch (connection->phase) {
    case PHASE_HEAD:
    case PHASE_BODY:
        return parse(connection, turn);
    case PHASE_ROUTE:
        return admit(connection, turn);
    case PHASE_LATE:
        return time_out(connection, turn);
    case PHASE_HANDLE:
        return connection->exchange.refusal ? send_refusal(connection)
                                            : connection->exchange.handler(connection, turn);
    case PHASE_SEND:
        return send_reply(connection, turn);
    case PHASE_LINGER:
        break;
    }
    turn->input.size = 0;
    return fill(connection, turn);
}

Step connection_run(Connection *connection, bool may_block, Text *buffer) {
    char window[WINDOW];
    Turn turn = {
        .may_block = may_block,
        .buffer = buffer,
        .window = window,
        .input = text_str(&connection->unread),
        .budget = may_block ? WORKER_BUDGET : LOOP_BUDGET,
    };
    Step step;
    while ((step = advance(connection, &turn)) == STEP_ON)
        if (connection->phase == PHASE_BODY)
            turn.drained = false;
    Text unread = {0};
    if (turn.input.size > 0)
        text_add(&unread, turn.input);
    text_close(&connection->unread);
    connection->unread = unread;
    return step;
}
