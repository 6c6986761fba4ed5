// One client: its socket, the request being read and the reply being sent.
#ifndef BZWHY_SERVE_CONNECTION_H
#define BZWHY_SERVE_CONNECTION_H

#include "request.h"
#include "server.h"
#include "transport.h"

// What a connection needs next.
typedef enum {
    STEP_ON,
    STEP_READ,
    STEP_WRITE,
    STEP_WORKER,
    STEP_PAUSE, // until the loop's next tick
    STEP_PARK,  // until the upstream has been asked
    STEP_CLOSE,
} Step;

typedef enum {
    PHASE_HEAD,
    PHASE_ROUTE, // the head is whole
    PHASE_BODY,
    PHASE_LATE,   // the rest of the request has not come in time
    PHASE_HANDLE, // the request is whole
    PHASE_SEND,
    PHASE_LINGER, // closing with unread input would reset the connection, and lose the reply
} RequestPhase;

// One stretch of work on one thread. What it holds is gone when the stretch ends.
typedef struct {
    bool may_block;
    Text *buffer;
    char *window;
    Str input;      // read but not yet parsed
    bool drained;   // the last read left the socket empty
    int64_t budget; // bytes left before others get their turn
} Turn;

typedef Step (*Handler)(Connection *connection, Turn *turn);

// What routing made of the request.
typedef struct {
    Handler handler;
    Digest digest;
    bool is_result, is_catalog, asked_upstream;
    Str prefix; // whose builds it is about
    int64_t waiting_since;
    uint64_t ticket; // see catalog_request
    StoreUpload *upload;
    Text body; // of a request that is no upload
    bool keeps_body;
    int refusal;        // a status to send once the body has been read
    uint64_t tolerance; // how much more of an unwanted body to read, to keep the connection
} Exchange;

// The most that a reply buffers for a client that is not taking it. No less than a TLS record,
// which must be offered again whole.
enum { REPLY_KEPT_BUFFER = 16 << 10 };

typedef struct {
    int status;
    uint64_t length; // of the body, for the log
    Text out;
    size_t out_sent;
    StoreBody body;
    uint64_t body_sent;      // to the socket, or to `out`
    bool in_pieces, as_zstd; // else the body goes straight from its file
    StoreReader *reader;     // of the pieces; a stalled reply gives it up
    uint64_t body_read;      // by this reader
    bool streams, chunked, closes;
} Reply;

// Where a client builds.
typedef struct {
    System *container;  // or NULL
    StoreSpace *former; // read where its own space misses; or NULL
    int64_t opened;     // when it connected
} Site;

struct Connection {
    Server *server;
    Loop *loop;
    size_t position; // in the loop's list
    uv_poll_t poll;
    uv_work_t work;
    int events;
    Step step, next_step; // the second is a worker's answer
    uint64_t deadline;
    UpstreamWaiter waiter;

    Transport transport;
    char peer[INET6_ADDRSTRLEN];
    bool is_private; // came through the store's own socket
    bool is_confined, has_space, has_answered;
    Pass pass;
    StoreSpace space;
    ClientBuild *build;
    UsageRow *usage;
    char usage_token[sizeof(Token){0}.name]; // for which that was found
    Site site;

    RequestPhase phase;
    Text unread;
    Request request;
    Exchange exchange;
    Reply reply;
};

Connection *connection_open(Server *server, int fd, const Listener *listener, const char *peer);
void connection_close(Connection *connection);
// Closing a large file that has been removed, as half an upload is, takes a while.
bool connection_has_files(const Connection *connection);
void connection_close_files(Connection *connection);

// Advances until it has to wait. `buffer` is scratch space.
Step connection_run(Connection *connection, bool may_block, Text *buffer);
bool connection_is_idle(const Connection *connection);

// route.c: chooses a handler, or a refusal.
Step route(Connection *connection, Turn *turn);
// Whether it may see commands, and who builds what.
bool route_may_see_builds(const Connection *connection);
// The request will get `status` in place of being handled.
__attribute__((format(printf, 3, 4))) Step route_refuse(Connection *connection, int status,
                                                        const char *format, ...);

// objects.c: /ac/ and /cas/.
Step objects_get(Connection *connection, Turn *turn);
Step objects_begin_put(Connection *connection);
void objects_take(Connection *connection, Str bytes);

// guarded.c. On a worker, STORE_WOULD_BLOCK asks for a pause.
StoreOutcome guarded_get(Connection *connection, Turn *turn, StoreBody *body);
StoreOutcome guarded_finish_put(Connection *connection, const Turn *turn, Error *error);

// containers.c
Step containers_confine(Connection *connection, Turn *turn);
Step containers_survey(Connection *connection, Turn *turn);

// pages.c
Step pages_home(Connection *connection, Turn *turn);
Step pages_sign_in(Connection *connection, Turn *turn);
Step pages_status(Connection *connection, Turn *turn);
Step pages_metrics(Connection *connection, Turn *turn);
Step pages_manage(Connection *connection, Turn *turn);

// team_api.c
// STEP_ON once the catalog has the exchange's prefix as the upstream has it, or that takes too
// long.
Step team_await_catalog(Connection *connection, const Turn *turn);
Step team_list(Connection *connection, Turn *turn);
Step team_get_catalog(Connection *connection, Turn *turn);
// Follows the upload of a build's result.
Step team_register(Connection *connection, Turn *turn);
Step team_presence(Connection *connection, Turn *turn);
Step team_usage(Connection *connection, Turn *turn);
CacheUse team_cache_use(const Connection *connection, int64_t since, Arena *arena);
void team_add_metrics(const Connection *connection, Text *text);

// overview.c. Without a prefix in the exchange, it chooses one.
Step overview_get(Connection *connection, Turn *turn);

// report_pages.c
Step report_pages_build(Connection *connection, Turn *turn);
Step report_pages_misses(Connection *connection, Turn *turn);

#define HTML_TYPE "text/html; charset=utf-8\r\nCache-Control: no-store\r\nX-Frame-Options: DENY"

// reply.c. The first three start a reply, and the fourth continues it.
// Closes `page`.
Step reply_page(Connection *connection, const char *type, Text *page);
Step reply_text(Connection *connection, int status, const char *type, Str body);
// Takes over `body`.
Step reply_body(Connection *connection, Turn *turn, const StoreBody *body, bool as_zstd);
Step reply_send(Connection *connection, Turn *turn);
void reply_reset(Connection *connection);

// pieces.c: bodies that have to be encrypted, compressed or decompressed. The memory for that is
// bounded over all connections.
// Starts after the head. The body may still be in the turn's buffer.
Step pieces_begin(Connection *connection);
// Refills the empty `out`.
Step pieces_next(Connection *connection, Turn *turn);
// Gives up the memory of what is unsent, which will be made again.
void pieces_shed(Connection *connection);
// The same if it pays, for a client that has taken nothing for `millis`.
void pieces_stall(Connection *connection, uint64_t millis);
void pieces_end(Connection *connection);

#endif
