#include "tunnel.h"

#include <arpa/inet.h>
#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"

enum { FRAME_MESSAGE = 'M', FRAME_OPEN = 'O', FRAME_DATA = 'D', FRAME_END = 'E' };
// Its size field is the number of bytes granted, and it has no payload.
enum { FRAME_CREDIT = 'C' };
enum { HEADER_SIZE = 9, READ_SIZE = 128 << 10, BACKLOG_LIMIT = 1 << 20 };

Str backlog_peek(const Backlog *backlog) {
    return str_from(text_str(&backlog->bytes), backlog->start);
}

void backlog_take(Backlog *backlog, size_t size) {
    backlog->start += size;
    size_t left = backlog->bytes.size - backlog->start;
    if (backlog->start <= left)
        return;
    memmove(backlog->bytes.data, backlog->bytes.data + backlog->start, left);
    text_truncate(&backlog->bytes, left);
    backlog->start = 0;
}

void words_add(Text *words, const char *word) {
    text_add(words, (Str){word, strlen(word) + 1});
}

const char *words_take(Str *words) {
    return words->size ? str_cut(words, '\0').data : "";
}

static void put_header(char *header, char type, uint32_t id, size_t size) {
    uint32_t numbers[] = {htonl(id), htonl((uint32_t)size)};
    header[0] = type;
    memcpy(header + 1, numbers, sizeof numbers);
}

static void send_header(Tunnel *tunnel, char type, uint32_t id, size_t size) {
    char header[HEADER_SIZE];
    put_header(header, type, id, size);
    text_add(&tunnel->output.bytes, (Str){header, sizeof header});
}

static void send_frame(Tunnel *tunnel, char type, uint32_t id, Str payload) {
    send_header(tunnel, type, id, payload.size);
    text_add(&tunnel->output.bytes, payload);
}

void tunnel_send_message(Tunnel *tunnel, Str words) {
    send_frame(tunnel, FRAME_MESSAGE, 0, words);
}

void tunnel_send_data(Tunnel *tunnel, Channel *channel, Str bytes) {
    channel->credit -= (uint32_t)bytes.size;
    send_frame(tunnel, FRAME_DATA, channel->id, bytes);
}

void tunnel_end(Tunnel *tunnel, Channel *channel) {
    if (!channel->end_sent)
        send_header(tunnel, FRAME_END, channel->id, 0);
    channel->end_sent = true;
}

static Channel *add_channel(Tunnel *tunnel, uint32_t id, int fd) {
    Channel *channel = memory_alloc(1, sizeof *channel);
    *channel = (Channel){
        .id = id, .fd = fd, .limit = UINT64_MAX, .credit = TUNNEL_WINDOW, .poll_index = SIZE_MAX};
    vec_push(&tunnel->channels, channel);
    tunnel->last_id = id;
    return channel;
}

Channel *tunnel_open(Tunnel *tunnel, int fd, Str words) {
    Channel *channel = add_channel(tunnel, tunnel->last_id + 1, fd);
    send_frame(tunnel, FRAME_OPEN, channel->id, words);
    return channel;
}

static void free_channel(Channel *channel) {
    if (channel->fd >= 0)
        close(channel->fd);
    text_close(&channel->pending.bytes);
    free(channel);
}

void tunnel_close(Tunnel *tunnel) {
    vec_each (channel, &tunnel->channels)
        free_channel(*channel);
    vec_close(&tunnel->channels);
    text_close(&tunnel->input.bytes);
    text_close(&tunnel->output.bytes);
    tunnel->input.start = tunnel->output.start = 0;
}

// Returns how many bytes are dealt with: written, or dropped because nobody reads them.
static size_t deliver(Tunnel *tunnel, Channel *channel, Str bytes) {
    ssize_t done = (ssize_t)bytes.size;
    if (channel->fd >= 0 && !channel->failure)
        done = write(channel->fd, bytes.data, bytes.size);
    if (done < 0) {
        if (errno != EAGAIN && errno != EINTR)
            channel->failure = errno;
        return 0;
    }
    channel->owed += (uint32_t)done;
    if (channel->owed >= TUNNEL_WINDOW / 4) {
        send_header(tunnel, FRAME_CREDIT, channel->id, channel->owed);
        channel->owed = 0;
    }
    return (size_t)done;
}

static void flush_channel(Tunnel *tunnel, Channel *channel) {
    Backlog *pending = &channel->pending;
    if (backlog_peek(pending).size)
        backlog_take(pending, deliver(tunnel, channel, backlog_peek(pending)));
    if (backlog_peek(pending).size || !channel->end_received || channel->drained)
        return;
    channel->drained = true;
    if (channel->fd >= 0)
        shutdown(channel->fd, SHUT_WR);
    if (tunnel->handlers.drained)
        tunnel->handlers.drained(tunnel->handlers.context, channel);
}

static bool receive_data(Tunnel *tunnel, Channel *channel, Str bytes, Error *error) {
    size_t waiting = backlog_peek(&channel->pending).size;
    channel->received += bytes.size;
    if (channel->end_received || waiting + channel->owed + bytes.size > TUNNEL_WINDOW ||
        channel->received > channel->limit)
        return error_set(error, "more data than the channel may carry");
    if (!waiting)
        bytes = str_from(bytes, deliver(tunnel, channel, bytes));
    if (bytes.size)
        text_add(&channel->pending.bytes, bytes);
    return true;
}

static bool receive_words(Tunnel *tunnel, char type, uint32_t id, Str words, Error *error) {
    const TunnelHandlers *handlers = &tunnel->handlers;
    if (!words.size || words.data[words.size - 1] != '\0')
        return error_set(error, "a message without an end");
    if (type == FRAME_MESSAGE)
        return handlers->message(handlers->context, words, error);
    // Twice the opener's own limit, since a channel closes on one side before the other.
    if (!handlers->accept || id <= tunnel->last_id ||
        tunnel->channels.count >= 2 * TUNNEL_CHANNEL_LIMIT)
        return error_set(error, "a channel that may not be opened");
    return handlers->accept(handlers->context, add_channel(tunnel, id, -1), words, error);
}

static Channel *find_channel(const Tunnel *tunnel, uint32_t id) {
    vec_each (channel, &tunnel->channels)
        if ((*channel)->id == id)
            return *channel;
    return NULL;
}

static bool receive_frame(Tunnel *tunnel, char type, uint32_t id, Str payload, Error *error) {
    if (type == FRAME_MESSAGE || type == FRAME_OPEN)
        return receive_words(tunnel, type, id, payload, error);
    Channel *channel = find_channel(tunnel, id);
    if (!channel)
        return error_set(error, "a frame for no channel");
    if (type == FRAME_DATA)
        return receive_data(tunnel, channel, payload, error);
    channel->end_received = true;
    flush_channel(tunnel, channel);
    return true;
}

// Credit can outlive its channel.
static bool receive_credit(Tunnel *tunnel, uint32_t id, uint32_t granted, Error *error) {
    Channel *channel = find_channel(tunnel, id);
    if (channel && granted > TUNNEL_WINDOW - channel->credit)
        return error_set(error, "credit for bytes that were never sent");
    if (channel)
        channel->credit += granted;
    return true;
}

bool tunnel_receive(Tunnel *tunnel, Str bytes, Error *error) {
    text_add(&tunnel->input.bytes, bytes);
    for (Str rest; (rest = backlog_peek(&tunnel->input)).size >= HEADER_SIZE;) {
        char type = rest.data[0];
        uint32_t numbers[2];
        memcpy(numbers, rest.data + 1, sizeof numbers);
        uint32_t id = ntohl(numbers[0]), size = ntohl(numbers[1]);
        Str payload = {rest.data + HEADER_SIZE, type == FRAME_CREDIT ? 0 : size};
        if (!type || !strchr("MODEC", type) || size > TUNNEL_MESSAGE_LIMIT)
            return error_set(error, "a malformed frame");
        if (rest.size - HEADER_SIZE < payload.size)
            break;
        if (type == FRAME_CREDIT ? !receive_credit(tunnel, id, size, error)
                                 : !receive_frame(tunnel, type, id, payload, error))
            return false;
        backlog_take(&tunnel->input, HEADER_SIZE + payload.size);
    }
    return true;
}

static bool wants_to_read(const Tunnel *tunnel, const Channel *channel) {
    return !channel->is_sink && !channel->end_sent && channel->credit &&
           backlog_peek(&tunnel->output).size < BACKLOG_LIMIT;
}

// Reads straight into the output queue, behind room for the header.
static void read_channel(Tunnel *tunnel, Channel *channel) {
    Text *output = &tunnel->output.bytes;
    size_t wanted = channel->credit < READ_SIZE ? channel->credit : READ_SIZE;
    text_reserve(output, HEADER_SIZE + wanted);
    char *frame = output->data + output->size;
    ssize_t got = read(channel->fd, frame + HEADER_SIZE, wanted);
    if (got > 0) {
        put_header(frame, FRAME_DATA, channel->id, (size_t)got);
        text_truncate(output, output->size + HEADER_SIZE + (size_t)got);
        channel->credit -= (uint32_t)got;
    } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
        tunnel_end(tunnel, channel);
    }
}

void tunnel_watch(Tunnel *tunnel, PollSet *polled) {
    vec_each (each, &tunnel->channels) {
        Channel *channel = *each;
        int events = (wants_to_read(tunnel, channel) ? POLLIN : 0) |
                     (backlog_peek(&channel->pending).size ? POLLOUT : 0);
        channel->poll_index = polled->count;
        // A hang-up is reported even when nothing is asked for, and would make the loop spin.
        vec_push(polled, (struct pollfd){.fd = events ? channel->fd : -1, .events = (short)events});
    }
}

void tunnel_serve(Tunnel *tunnel, const PollSet *polled) {
    size_t kept = 0;
    for (size_t i = 0; i < tunnel->channels.count; i++) {
        Channel *channel = tunnel->channels.items[i];
        if (channel->poll_index < polled->count && polled->items[channel->poll_index].revents) {
            flush_channel(tunnel, channel);
            if (wants_to_read(tunnel, channel))
                read_channel(tunnel, channel);
        }
        if (channel->drained && channel->end_sent)
            free_channel(channel);
        else
            tunnel->channels.items[kept++] = channel;
    }
    tunnel->channels.count = kept;
}
