// What fetching and sending share. Each runs blocking requests on threads of its own, started as
// they are needed.
#ifndef BZWHY_STORE_TIER_H
#define BZWHY_STORE_TIER_H

#include <uv.h>

#include "../internal.h"
#include "bzwhy/base/map.h"
#include "remote.h"

enum { FETCH_THREADS = 32, SEND_THREADS = 8, FETCH_BUCKETS = 4096, SENT_MEMORY = 16384 };

typedef struct Fetch Fetch;

// Most urgent first.
typedef enum {
    FETCH_ASKED,       // by a client
    FETCH_NAMED,       // by a result
    FETCH_DESCRIPTION, // of a result, for which nobody waits
    FETCH_PURPOSES,
} FetchPurpose;

typedef struct {
    Fetch *first, *last;
    size_t queued, unfinished;
} FetchQueue;

typedef struct {
    uv_cond_t wake;
    VEC(uv_thread_t) threads;
    size_t idle;
} Crew;

typedef struct {
    Crew crew;
    Fetch *table[FETCH_BUCKETS];
    FetchQueue queues[FETCH_PURPOSES];
} Fetcher;

typedef struct {
    Key key;
    uint64_t at;
} Sent;

typedef struct {
    VEC(Key) keys;
    size_t next;
} SendQueue;

typedef struct {
    Crew crew;
    SendQueue fresh, failed; // only the second waits for `resume_at`
    size_t busy;             // entries taken from them
    VEC(Key) claims;         // being sent
    uv_cond_t released;
    bool restored;
    Map early; // uploads that came before that, which the search for unsent ones leaves out
    uint64_t resume_at, pause;
    Sent sent[SENT_MEMORY];
} Sender;

// Times are of units_steady_millis.
struct Upstream {
    Store *store;
    Remote remote;
    bool read_only;

    uv_mutex_t lock; // guards all below
    Fetcher fetcher;
    Sender sender;
    bool reads_fail, writes_fail;
    int failed_reads; // in a row
    bool is_shunned;  // misses do not wait for it, until a probe comes back in time
    uint64_t shunned_at, probe_pause;
    Crew prober;
};

// A RemoteSink for a Text.
bool fetch_keep_result(void *result, Str bytes, uint64_t size);

// Where prefixes share their blobs, a prefix gets one only if a result of its own names it.
RemoteOutcome intake_blob(Upstream *upstream, CURL *curl, const Address *address, bool is_named,
                          Error *error);
RemoteOutcome intake_result(Store *store, const Address *address, Str result, Error *error);

RemoteOutcome describe_result(Upstream *upstream, CURL *curl, const Address *result, Error *error);

// The rest need the lock.

// Wakes a thread, or starts one if fewer are idle than there is `work` for.
void crew_call(Crew *crew, size_t work, size_t limit, uv_thread_cb body, Upstream *upstream);
// `millis` 0 has no limit.
void crew_wait(Crew *crew, Upstream *upstream, uint64_t millis);
CURL *crew_curl(void);

// Whether a request that has been made `tries` times is to be made again. If so, it first waits,
// without the lock.
bool upstream_retries(Upstream *upstream, RemoteOutcome outcome, int tries);
// Records a failed read, after which misses stop waiting at once.
void upstream_note_down(Upstream *upstream, const Error *error);
// Records how a request went. `error` is read only for a failure.
void upstream_note(Upstream *upstream, bool is_write, RemoteOutcome outcome, const Error *error);

void prober_start(Upstream *upstream);
void sender_start(Upstream *upstream);
// Whether it has entries left that it may soon get through.
bool sender_is_busy(const Sender *sender);

#endif
