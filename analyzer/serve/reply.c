// Replies. A body goes out from memory, from its file by sendfile, or in pieces.
#include "bzwhy/base/os.h"
#include "bzwhy/store/store_stats.h"
#include "connection.h"

enum { FILE_PIECE = 2 << 20 };

static const char *status_line(int status) {
    switch (status) {
    case 100:
        return "100 Continue";
    case 200:
        return "200 OK";
    case 303:
        return "303 See Other";
    case 400:
        return "400 Bad Request";
    case 401:
        return "401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"bzwhy\"";
    case 403:
        return "403 Forbidden";
    case 404:
        return "404 Not Found";
    case 405:
        return "405 Method Not Allowed\r\nAllow: GET, HEAD, PUT";
    case 408:
        return "408 Request Timeout";
    case 413:
        return "413 Content Too Large";
    case 415:
        return "415 Unsupported Media Type\r\nAccept-Encoding: zstd";
    case 431:
        return "431 Request Header Fields Too Large";
    case 507:
        return "507 Insufficient Storage";
    default:
        return "503 Service Unavailable";
    }
}

// printf would take a tenth of the time of a small hit.
static void add_number(Text *text, uint64_t number) {
    char digits[20];
    size_t start = sizeof digits;
    do
        digits[--start] = (char)('0' + number % 10);
    while (number /= 10);
    text_add(text, (Str){digits + start, sizeof digits - start});
}

// `type` may be followed by further header lines.
static void add_head(Connection *connection, int status, const char *type, uint64_t length) {
    Reply *reply = &connection->reply;
    Text *out = &reply->out;
    connection->phase = PHASE_SEND;
    reply->status = status;
    reply->length = length;
    text_add(out, str("HTTP/1.1 "));
    text_add(out, str(status_line(status)));
    if (status != 100) {
        reply->closes = !connection->request.keep_alive || connection->server->draining;
        if (reply->closes)
            text_add(out, str("\r\nConnection: close"));
        if (type) {
            text_add(out, str("\r\nX-Content-Type-Options: nosniff\r\nContent-Type: "));
            text_add(out, str(type));
        }
        text_add(out,
                 str(reply->chunked ? "\r\nTransfer-Encoding: chunked" : "\r\nContent-Length: "));
        if (!reply->chunked)
            add_number(out, length);
    }
    text_add(out, str("\r\n\r\n"));
}

Step reply_text(Connection *connection, int status, const char *type, Str body) {
    add_head(connection, status, type, body.size);
    if (connection->request.method != HTTP_HEAD)
        text_add(&connection->reply.out, body);
    return STEP_ON;
}

Step reply_page(Connection *connection, const char *type, Text *page) {
    Step step = reply_text(connection, 200, type, text_str(page));
    text_close(page);
    return step;
}

static Step step_after(int64_t result) {
    return result == TRANSPORT_WANTS_WRITE  ? STEP_WRITE
           : result == TRANSPORT_WANTS_READ ? STEP_READ
                                            : STEP_CLOSE;
}

static Step flush(Connection *connection, Turn *turn) {
    Reply *reply = &connection->reply;
    while (reply->out_sent < reply->out.size) {
        int64_t sent = transport_write(&connection->transport,
                                       str_from(text_str(&reply->out), reply->out_sent), str(""),
                                       reply->streams && !reply->in_pieces);
        if (sent < 0)
            return step_after(sent);
        reply->out_sent += (size_t)sent;
        turn->budget -= sent;
    }
    text_truncate(&reply->out, reply->out_sent = 0);
    return STEP_ON;
}

// The body is in the turn's buffer, so it must leave now: to the socket, or else back to its file.
static Step send_from_memory(Connection *connection, Turn *turn) {
    Reply *reply = &connection->reply;
    Str bytes = {reply->body.data, (size_t)reply->body.stored_size};
    int64_t sent = transport_write(&connection->transport, text_str(&reply->out), bytes, false);
    if (sent == TRANSPORT_CLOSED)
        return STEP_CLOSE;
    size_t taken = sent < 0 ? 0 : (size_t)sent;
    turn->budget -= (int64_t)taken;
    reply->out_sent = taken < reply->out.size ? taken : reply->out.size;
    reply->body_sent = taken - reply->out_sent;
    Str rest = str_from(bytes, (size_t)reply->body_sent);
    reply->streams =
        rest.size > REPLY_KEPT_BUFFER && store_body_detach(connection->server->store, &reply->body);
    if (!reply->streams)
        text_add(&reply->out, rest);
    return STEP_ON;
}

Step reply_body(Connection *connection, Turn *turn, const StoreBody *body, bool as_zstd) {
    Reply *reply = &connection->reply;
    reply->body = *body;
    reply->chunked = as_zstd && !body->zstd;
    uint64_t length = as_zstd ? body->stored_size : body->size;
    add_head(connection, 200,
             as_zstd ? "application/octet-stream\r\nContent-Encoding: zstd\r\nVary: Accept-Encoding"
                     : "application/octet-stream",
             length);
    if (connection->request.method == HTTP_HEAD)
        return STEP_ON;
    store_count(connection->server->store, COUNT_BYTES_SERVED, length);
    reply->streams = true;
    if (as_zstd == body->zstd && transport_can_send_file(&connection->transport))
        return body->data ? send_from_memory(connection, turn) : STEP_ON;
    reply->in_pieces = true;
    reply->as_zstd = as_zstd;
    Step step = pieces_begin(connection);
    if (step != STEP_ON || reply->streams)
        return step;
    step = flush(connection, turn);
    if (step == STEP_WRITE)
        pieces_shed(connection);
    return step;
}

static Step send_from_file(Connection *connection, Turn *turn) {
    Reply *reply = &connection->reply;
    uint64_t at = reply->body.offset + reply->body_sent;
    uint64_t left = reply->body.stored_size - reply->body_sent;
    size_t size = left < FILE_PIECE ? (size_t)left : FILE_PIECE;
    if (!turn->may_block && os_file_is_cold(reply->body.fd, at + size - 1))
        return STEP_WORKER;
    int64_t sent = transport_send_file(&connection->transport, reply->body.fd, at, size);
    if (sent < 0)
        return step_after(sent);
    reply->body_sent += sent;
    reply->streams = reply->body_sent < reply->body.stored_size;
    turn->budget -= sent;
    return (size_t)sent < size ? STEP_WRITE : STEP_ON;
}

Step reply_send(Connection *connection, Turn *turn) {
    Reply *reply = &connection->reply;
    Step step;
    while ((step = flush(connection, turn)) == STEP_ON && reply->streams) {
        if (turn->budget <= 0)
            return STEP_WRITE;
        step = (reply->in_pieces ? pieces_next : send_from_file)(connection, turn);
        if (step != STEP_ON)
            break;
    }
    return step;
}

void reply_reset(Connection *connection) {
    Reply *reply = &connection->reply;
    pieces_end(connection);
    store_body_close(&reply->body);
    if (reply->out.capacity > REPLY_KEPT_BUFFER)
        text_close(&reply->out);
    text_truncate(&reply->out, 0);
    *reply = (Reply){.out = reply->out, .body.fd = -1};
}
