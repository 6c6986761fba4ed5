// Copying entries in. All who want one entry share one Fetch. A result waits for its blobs as a
// client waits for the result, holding no thread, and is stored only once they are all in.
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "tier.h"

enum {
    // A wait grows by a millisecond for this many bytes that arrive, up to a limit that stays below
    // the 60 s after which Bazel gives up.
    BRISK_BYTES_PER_MILLI = 1000,
    LONGEST_WAIT = 45000,
    // Up to this many descriptions wait for a lull, and then leave most threads free for clients.
    MOST_DEFERRED = 32768,
    DESCRIBING_THREADS = FETCH_THREADS / 4,
};

struct Fetch {
    Upstream *upstream;
    Key key;
    Address address;
    FetchPurpose purpose;
    Fetch *next_in_bucket, *next_in_queue;
    UpstreamWaiter *waiters;

    Text result;
    int round;
    bool lacked_trees; // so their members are still to be asked for
    UpstreamWaiter *parts;
    size_t parts_left;
};

static void run_fetcher(void *context);

static Fetch **find(Upstream *upstream, Key key) {
    Fetch **link = &upstream->fetcher.table[key_hash(key) % FETCH_BUCKETS];
    while (*link && !key_equal((*link)->key, key))
        link = &(*link)->next_in_bucket;
    return link;
}

// Wakes nobody, since a fetcher that calls this is about to look for work itself.
static void enqueue(Fetch *fetch) {
    FetchQueue *queue = &fetch->upstream->fetcher.queues[fetch->purpose];
    fetch->next_in_queue = NULL;
    *(queue->first ? &queue->last->next_in_queue : &queue->first) = fetch;
    queue->last = fetch;
    queue->queued++;
}

// How many could start now.
static size_t count_ready(const Upstream *upstream) {
    const FetchQueue *queues = upstream->fetcher.queues, *deferred = &queues[FETCH_DESCRIPTION];
    bool is_lull = !queues[FETCH_ASKED].unfinished &&
                   deferred->unfinished - deferred->queued < DESCRIBING_THREADS;
    bool describes = deferred->queued &&
                     (is_lull || deferred->queued > MOST_DEFERRED || upstream->remote.stopping);
    return queues[FETCH_ASKED].queued + queues[FETCH_NAMED].queued + describes;
}

static void call_fetcher(Upstream *upstream) {
    size_t ready = count_ready(upstream);
    if (ready)
        crew_call(&upstream->fetcher.crew, ready, FETCH_THREADS, run_fetcher, upstream);
}

static Fetch *dequeue(Upstream *upstream) {
    if (!count_ready(upstream))
        return NULL;
    FetchQueue *queue = upstream->fetcher.queues;
    while (!queue->first)
        queue++;
    Fetch *fetch = queue->first;
    queue->first = fetch->next_in_queue;
    queue->queued--;
    call_fetcher(upstream);
    return fetch;
}

// `waiter` may be NULL.
static void join(Upstream *upstream, const Address *address, FetchPurpose purpose,
                 UpstreamWaiter *waiter) {
    // A description has a key of its own, so that no client ends up waiting for one.
    Kind kind = purpose == FETCH_DESCRIPTION ? KINDS
                : address->is_result         ? KIND_RESULT
                                             : KIND_GRANT;
    Key key = lookup_key(upstream->store, &address->space, kind, &address->digest);
    Fetch **link = find(upstream, key);
    if (!*link) {
        *link = memory_alloc(1, sizeof **link);
        **link = (Fetch){.upstream = upstream, .key = key, .address = *address, .purpose = purpose};
        upstream->fetcher.queues[purpose].unfinished++;
        enqueue(*link);
    }
    if (!waiter)
        return;
    waiter->fetch = *link;
    waiter->next = (*link)->waiters;
    (*link)->waiters = waiter;
}

static void finish(Fetch *fetch, bool found) {
    Upstream *upstream = fetch->upstream;
    *find(upstream, fetch->key) = fetch->next_in_bucket;
    upstream->fetcher.queues[fetch->purpose].unfinished--;
    if (fetch->purpose == FETCH_ASKED && !fetch->address.space.holds_builds)
        store_count(upstream->store, found ? COUNT_UPSTREAM_HITS : COUNT_UPSTREAM_MISSES, 1);
    for (UpstreamWaiter *waiter = fetch->waiters, *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->fetch = NULL;
        waiter->wake(waiter->context);
    }
    text_close(&fetch->result);
    free(fetch->parts);
    free(fetch);
}

bool upstream_fetch(Upstream *upstream, const StoreSpace *space, const Digest *digest,
                    bool is_result, UpstreamWaiter *waiter) {
    uv_mutex_lock(&upstream->lock);
    bool asks = !upstream->is_shunned;
    waiter->since = units_steady_millis();
    waiter->progress = upstream->remote.progress;
    if (asks) {
        join(upstream, &(Address){*space, *digest, is_result}, FETCH_ASKED, waiter);
        call_fetcher(upstream);
    }
    uv_mutex_unlock(&upstream->lock);
    return asks;
}

static bool is_late(Upstream *upstream, const UpstreamWaiter *waiter) {
    uint64_t waited = units_steady_millis() - waiter->since;
    uint64_t earned = (upstream->remote.progress - waiter->progress) / BRISK_BYTES_PER_MILLI;
    if (waited <= (uint64_t)upstream->remote.timeout_millis + earned)
        return waited > LONGEST_WAIT;
    Error error;
    error_set(&error, "no answer within %s", units_duration((int64_t)waited).text);
    upstream_note_down(upstream, &error);
    return true;
}

// The fetch goes on, for whoever asks next.
bool upstream_give_up(Upstream *upstream, UpstreamWaiter *waiter, bool anyway) {
    uv_mutex_lock(&upstream->lock);
    bool gives_up = waiter->fetch && (anyway || is_late(upstream, waiter));
    if (gives_up) {
        UpstreamWaiter **link = &waiter->fetch->waiters;
        while (*link != waiter)
            link = &(*link)->next;
        *link = waiter->next;
        waiter->fetch = NULL;
    }
    uv_mutex_unlock(&upstream->lock);
    return gives_up;
}

bool fetch_keep_result(void *result, Str bytes, uint64_t size) {
    (void)size;
    text_add(result, bytes);
    return ((Text *)result)->size <= STORE_RESULT_LIMIT;
}

// Stores the result, unless it first needs the blobs that it leaves in `missing`.
static RemoteOutcome fetch_result(Fetch *fetch, CURL *curl, Digests *missing, Error *error) {
    Store *store = fetch->upstream->store;
    const Address *address = &fetch->address;
    if (fetch->round == 0)
        text_truncate(&fetch->result, 0);
    RemoteOutcome outcome = fetch->round > 0 ? REMOTE_OK
                                             : remote_get(&fetch->upstream->remote, curl, address,
                                                          fetch_keep_result, &fetch->result, error);
    if (outcome != REMOTE_OK)
        return outcome;
    Str result = text_str(&fetch->result);
    Digests blobs = {0};
    StoreOutcome listed = result_list_blobs(store, &address->space, result, true, &blobs);
    bool hopeless = fetch->round > 0 && (!fetch->lacked_trees || listed != STORE_OK);
    fetch->lacked_trees = listed == STORE_MISSING;
    vec_each (digest, &blobs)
        if (listed != STORE_INVALID && !lookup_has_blob(store, &address->space, digest))
            vec_push(missing, *digest);
    vec_close(&blobs);
    if (missing->count > 0 || listed == STORE_MISSING) {
        missing->count = hopeless ? 0 : missing->count;
        return REMOTE_MISSING;
    }
    return intake_result(store, address, result, error);
}

static void on_part(void *context) {
    Fetch *fetch = context;
    if (--fetch->parts_left == 0)
        enqueue(fetch);
}

static void await_parts(Fetch *fetch, const Digests *missing) {
    fetch->round++;
    fetch->parts_left = missing->count;
    fetch->parts = memory_resize(fetch->parts, missing->count, sizeof *fetch->parts);
    for (size_t i = 0; i < missing->count; i++) {
        fetch->parts[i] = (UpstreamWaiter){.wake = on_part, .context = fetch};
        join(fetch->upstream, &(Address){fetch->address.space, missing->items[i], false},
             FETCH_NAMED, &fetch->parts[i]);
    }
}

static RemoteOutcome attempt(Fetch *fetch, CURL *curl, Digests *missing, Error *error) {
    const Address *address = &fetch->address;
    if (fetch->purpose == FETCH_DESCRIPTION)
        return describe_result(fetch->upstream, curl, address, error);
    return address->is_result
               ? fetch_result(fetch, curl, missing, error)
               : intake_blob(fetch->upstream, curl, address, fetch->purpose == FETCH_NAMED, error);
}

static bool wants_description(const Fetch *fetch) {
    return fetch->purpose == FETCH_ASKED && fetch->address.is_result &&
           !fetch->address.space.holds_builds;
}

// Called with the lock, which it drops for the slow part.
static void advance(Fetch *fetch, CURL *curl) {
    Upstream *upstream = fetch->upstream;
    Digests missing = {0};
    Error error = {0};
    RemoteOutcome outcome = REMOTE_ABANDONED;
    bool goes = !upstream->remote.stopping && (!upstream->is_shunned || fetch->round > 0);
    for (int tries = 1; goes; goes = upstream_retries(upstream, outcome, tries++)) {
        uv_mutex_unlock(&upstream->lock);
        outcome = attempt(fetch, curl, &missing, &error);
        uv_mutex_lock(&upstream->lock);
    }
    // Later rounds make no request, so their success says nothing of the upstream.
    if (fetch->round == 0 || outcome >= REMOTE_REJECTED)
        upstream_note(upstream, false, outcome, &error);
    if (outcome == REMOTE_OK && wants_description(fetch))
        join(upstream, &fetch->address, FETCH_DESCRIPTION, NULL);
    if (missing.count > 0)
        await_parts(fetch, &missing);
    else
        finish(fetch, outcome == REMOTE_OK);
    vec_close(&missing);
}

static void run_fetcher(void *context) {
    Upstream *upstream = context;
    Fetcher *fetcher = &upstream->fetcher;
    CURL *curl = crew_curl();
    uv_mutex_lock(&upstream->lock);
    for (Fetch *fetch; (fetch = dequeue(upstream)) || !upstream->remote.stopping;) {
        if (fetch)
            advance(fetch, curl);
        else
            crew_wait(&fetcher->crew, upstream, 0);
    }
    uv_mutex_unlock(&upstream->lock);
    curl_easy_cleanup(curl);
}
