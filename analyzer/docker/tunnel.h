// Carries many byte streams, and short messages, over the one stream that an engine gives to an
// exec'd process. The relay opens the channels and the host accepts them. Each channel has its own
// window, so a slow reader stalls no other, and neither side holds more than a window for it.
//
// A frame is a type byte, a channel id and a payload size (32 bits each, big-endian), and the
// payload. The owner moves the bytes: it passes on what arrives, and sends what is queued.
#ifndef BZWHY_DOCKER_TUNNEL_H
#define BZWHY_DOCKER_TUNNEL_H

#include <poll.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/text.h"
#include "bzwhy/base/vec.h"

enum {
    TUNNEL_WINDOW = 1 << 20,
    TUNNEL_MESSAGE_LIMIT = 4 << 20,
    TUNNEL_CHANNEL_LIMIT = 400, // a Bazel server keeps up to 100 connections
};

typedef VEC(struct pollfd) PollSet;

typedef struct {
    Text bytes;
    size_t start; // of those not yet taken
} Backlog;

typedef struct {
    uint32_t id;
    int fd;       // owned; -1 drops what arrives
    uint64_t tag; // the owner's
    // Never reads `fd`, and ends only at tunnel_end, which thus serves as a receipt.
    bool is_sink;
    uint64_t limit, received; // more than `limit` bytes is a breach of protocol
    int failure;              // errno of the write after which the rest was dropped

    Backlog pending;
    uint32_t credit, owed;
    size_t poll_index;
    bool end_sent, end_received, drained;
} Channel;

// A message is a list of words, each followed by a NUL.
typedef struct {
    void *context;
    bool (*message)(void *context, Str words, Error *error);
    // Sets the new channel's `fd` and `tag`. NULL where the peer may open none.
    bool (*accept)(void *context, Channel *channel, Str words, Error *error);
    // The peer has ended the channel, and all that it sent was written. May be NULL.
    void (*drained)(void *context, Channel *channel);
} TunnelHandlers;

// Zeroed but for its handlers, it is ready.
typedef struct {
    TunnelHandlers handlers;
    Backlog input, output;
    VEC(Channel *) channels;
    uint32_t last_id;
} Tunnel;

void tunnel_close(Tunnel *tunnel);

// Acts on bytes from the peer. After a breach of protocol, only close the tunnel.
bool tunnel_receive(Tunnel *tunnel, Str bytes, Error *error);

void tunnel_send_message(Tunnel *tunnel, Str words);
// Takes over `fd`, which must not block.
Channel *tunnel_open(Tunnel *tunnel, int fd, Str words);
// Sends a few bytes that were not read from the channel's `fd`, before any that are.
void tunnel_send_data(Tunnel *tunnel, Channel *channel, Str bytes);
void tunnel_end(Tunnel *tunnel, Channel *channel);

// Add the channels' descriptors to `polled`, poll, then serve. Only serving frees channels.
void tunnel_watch(Tunnel *tunnel, PollSet *polled);
void tunnel_serve(Tunnel *tunnel, const PollSet *polled);

Str backlog_peek(const Backlog *backlog);
void backlog_take(Backlog *backlog, size_t size);

void words_add(Text *words, const char *word);
// The next word, or "" after the last.
const char *words_take(Str *words);

#endif
