// Bodies that go out in pieces through a reader, which can take 1 MB. Readers share a budget, and a
// reply waits until there is room for its own. So that stalled clients cannot keep the others
// waiting, their replies give up reader and buffer, and later read their way back to where they
// were.
#include <stdio.h>

#include "connection.h"

enum {
    PIECE = 128 << 10,
    QUICK_LIMIT = 256 << 10, // the most that a loop recodes itself
    MEMORY_BUDGET = 64 << 20,
    RECODER_MEMORY = 1200 << 10,
    // A stall counts once it has lasted ten times as long as reading back to its place would take.
    SHORTEST_STALL_MILLIS = 150,
    BYTES_PER_STALLED_MILLI = 100 << 10,
};

static size_t memory_of(const Reply *reply) {
    return PIECE + (reply->as_zstd != reply->body.zstd ? RECODER_MEMORY : 0);
}

static void open_reader(Connection *connection) {
    Reply *reply = &connection->reply;
    connection->server->piece_memory += memory_of(reply);
    reply->reader = store_reader_open(&reply->body, reply->as_zstd);
    reply->body_read = 0;
}

void pieces_end(Connection *connection) {
    Reply *reply = &connection->reply;
    if (reply->reader)
        connection->server->piece_memory -= memory_of(reply);
    store_reader_close(reply->reader);
    reply->reader = NULL;
}

// Appends the reader's next piece to `out`.
static bool add_piece(Reply *reply, size_t size) {
    enum { SIZE_LINE = 10 };
    Text *out = &reply->out;
    size_t before = out->size, start = before + (reply->chunked ? SIZE_LINE : 0);
    text_reserve(out, SIZE_LINE + size);
    if (!store_reader_read(reply->reader, out->data + start, &size))
        return false;
    reply->streams = size > 0;
    if (reply->chunked) {
        char line[32];
        snprintf(line, sizeof line, "%08zx\r\n", size);
        memcpy(out->data + before, line, SIZE_LINE);
    }
    text_truncate(out, start + size);
    if (reply->chunked)
        text_add(out, str("\r\n"));
    reply->body_read += out->size - before;
    return true;
}

// Compressing from the file might give other bytes than from memory, so what is compressed here
// must be too small to be shed.
Step pieces_begin(Connection *connection) {
    Reply *reply = &connection->reply;
    if (!reply->body.data)
        return STEP_ON;
    if (reply->length > (reply->chunked ? REPLY_KEPT_BUFFER / 2 : QUICK_LIMIT))
        return store_body_detach(connection->server->store, &reply->body) ? STEP_ON : STEP_CLOSE;
    open_reader(connection);
    for (size_t piece = (size_t)reply->length + 512; reply->streams; piece = 512)
        if (!add_piece(reply, piece))
            return STEP_CLOSE;
    reply->body_sent = reply->body_read;
    pieces_end(connection);
    return STEP_ON;
}

Step pieces_next(Connection *connection, Turn *turn) {
    Reply *reply = &connection->reply;
    if (!reply->reader && connection->server->piece_memory >= MEMORY_BUDGET)
        return STEP_PAUSE;
    if (!turn->may_block)
        return STEP_WORKER;
    if (!reply->reader)
        open_reader(connection);
    uint64_t behind = reply->body_sent - reply->body_read;
    if (!add_piece(reply, PIECE))
        return STEP_CLOSE;
    reply->out_sent = behind < reply->out.size ? (size_t)behind : reply->out.size;
    reply->body_sent += reply->out.size - reply->out_sent;
    return STEP_ON;
}

void pieces_shed(Connection *connection) {
    Reply *reply = &connection->reply;
    Str unsent = str_from(text_str(&reply->out), reply->out_sent);
    pieces_end(connection);
    if (unsent.size > REPLY_KEPT_BUFFER &&
        store_body_detach(connection->server->store, &reply->body)) {
        reply->body_sent -= unsent.size - REPLY_KEPT_BUFFER;
        reply->streams = true;
        unsent.size = REPLY_KEPT_BUFFER;
    }
    Text kept = {0};
    text_add(&kept, unsent);
    text_close(&reply->out);
    reply->out = kept;
    reply->out_sent = 0;
}

void pieces_stall(Connection *connection, uint64_t millis) {
    const Reply *reply = &connection->reply;
    if (reply->reader &&
        millis > SHORTEST_STALL_MILLIS + reply->body_sent / BYTES_PER_STALLED_MILLI)
        pieces_shed(connection);
}
