// The host's end of the tunnel: checks what a relay sends (protocol.h), and queues the builds for
// the history in the order they ended. A container can claim what it likes about its own builds,
// but can name no file and take only bounded memory and disk.
#ifndef BZWHY_DOCKER_INBOX_H
#define BZWHY_DOCKER_INBOX_H

#include "bzwhy/model/build.h"
#include "tunnel.h"

typedef struct {
    uint32_t id;
    Build build;
    int64_t began_millis, wall_millis; // the second is 0 without a log
    size_t bytes;                      // of the messages that those came in
    Channel *channel;                  // whose `fd` holds the log, or NULL
    const char *gap;                   // why there is no log to use, or NULL
} Arrival;

typedef struct {
    void *context;
    // A connection to the cache that does not block, or -1. `tools` is a hash in hex.
    int (*connect)(void *context, const char *tools);
    // The same, for the cache's questions about the container's files.
    int (*connect_survey)(void *context);
    // A new file without a name, or -1.
    int (*create_file)(void *context);
    void (*note)(void *context, const char *text);
} InboxHandlers;

typedef struct {
    Tunnel tunnel;
    InboxHandlers handlers;
    VEC(Arrival *) running, ended;
    size_t fact_bytes, notes;
    uint64_t log_bytes;
    bool is_ready, is_cut_off;
    bool has_failed; // the error is the relay's own report, not a breach of protocol
} Inbox;

// The inbox must not move afterwards.
void inbox_init(Inbox *inbox, InboxHandlers handlers);
void inbox_close(Inbox *inbox);

// The relay has gone: every build that it left unfinished becomes a gap.
void inbox_cut_off(Inbox *inbox);

// The oldest build that has ended, once all of it is here; or NULL. The inbox leaves it and its log
// alone until inbox_remove, which sends the receipt.
Arrival *inbox_next(Inbox *inbox);
void inbox_remove(Inbox *inbox);

#endif
