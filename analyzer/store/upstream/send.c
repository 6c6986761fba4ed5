// Sending uploads on. What makes the queue durable is a bit in each entry's slot, set before the
// upload is acknowledged; the list in memory only saves looking for them. Being queued does not
// keep an entry from eviction, so an upstream that is down cannot fill the store.
#include "bzwhy/base/units.h"
#include "tier.h"

enum {
    QUEUE_LIMIT = 250000,
    SHORTEST_PAUSE = 100,
    LONGEST_PAUSE = 10000,
    // For this long a blob that we sent is taken to be there, and is not asked about.
    SENT_TRUSTED_MILLIS = 60000,
};

static void run_sender(void *context);

static size_t length_of(const SendQueue *queue) {
    return queue->keys.count - queue->next;
}

static size_t sender_backlog(const Sender *sender) {
    return length_of(&sender->fresh) + length_of(&sender->failed) + sender->busy;
}

bool sender_is_busy(const Sender *sender) {
    return sender->crew.threads.count &&
           (!sender->restored || length_of(&sender->fresh) || sender->busy ||
            (length_of(&sender->failed) && !sender->pause));
}

static void publish(Upstream *upstream) {
    if (upstream->sender.restored)
        upstream->store->state->upstream_queued = sender_backlog(&upstream->sender);
}

static void enqueue(Upstream *upstream, SendQueue *queue, Key key) {
    if (queue->next > queue->keys.count / 2) {
        queue->keys.count -= queue->next;
        memmove(queue->keys.items, queue->keys.items + queue->next, queue->keys.count * sizeof key);
        queue->next = 0;
    }
    vec_push(&queue->keys, key);
    publish(upstream);
    crew_call(&upstream->sender.crew, length_of(queue), SEND_THREADS, run_sender, upstream);
}

static void on_upload(void *context, Key key) {
    Upstream *upstream = context;
    Index *index = &upstream->store->index;
    uv_mutex_lock(&upstream->lock);
    bool fits = sender_backlog(&upstream->sender) < QUEUE_LIMIT;
    if (fits && !upstream->sender.restored)
        *map_slot(&upstream->sender.early, key_hash(key)) = true;
    uv_mutex_unlock(&upstream->lock);
    Slot *slot = fits ? index_hold(index, key) : NULL;
    if (!slot) {
        store_count(upstream->store, COUNT_UPSTREAM_DROPPED, 1);
        return;
    }
    slot->queued = true;
    index_release(index, key);
    uv_mutex_lock(&upstream->lock);
    enqueue(upstream, &upstream->sender.fresh, key);
    uv_mutex_unlock(&upstream->lock);
}

static void restore_slot(void *context, const Slot *slot) {
    Upstream *upstream = context;
    if (!slot->queued)
        return;
    uv_mutex_lock(&upstream->lock);
    if (!map_get(&upstream->sender.early, key_hash(slot->key)))
        enqueue(upstream, &upstream->sender.fresh, slot->key);
    uv_mutex_unlock(&upstream->lock);
}

static void restore_and_send(void *context) {
    Upstream *upstream = context;
    index_each(&upstream->store->index, restore_slot, upstream);
    uv_mutex_lock(&upstream->lock);
    upstream->sender.restored = true;
    map_close(&upstream->sender.early);
    publish(upstream);
    uv_mutex_unlock(&upstream->lock);
    run_sender(upstream);
}

void sender_start(Upstream *upstream) {
    upstream->store->on_upload = on_upload;
    upstream->store->on_upload_context = upstream;
    crew_call(&upstream->sender.crew, 1, 1, restore_and_send, upstream);
}

static Key *find_claim(const Sender *sender, Key key) {
    vec_each (claim, &sender->claims)
        if (key_equal(*claim, key))
            return claim;
    return NULL;
}

static Sent *memory_of(Sender *sender, Key key) {
    return &sender->sent[key_hash(key) % SENT_MEMORY];
}

// One thread at a time sends an entry. Returns whether it was sent a moment ago.
static bool claim(Upstream *upstream, Key key) {
    Sender *sender = &upstream->sender;
    uv_mutex_lock(&upstream->lock);
    while (find_claim(sender, key))
        uv_cond_wait(&sender->released, &upstream->lock);
    vec_push(&sender->claims, key);
    const Sent *sent = memory_of(sender, key);
    bool recent =
        key_equal(sent->key, key) && units_steady_millis() - sent->at < SENT_TRUSTED_MILLIS;
    uv_mutex_unlock(&upstream->lock);
    return recent;
}

static void release(Upstream *upstream, Key key, bool sent) {
    Sender *sender = &upstream->sender;
    uv_mutex_lock(&upstream->lock);
    Key *claimed = find_claim(sender, key);
    *claimed = vec_pop(&sender->claims);
    if (sent)
        *memory_of(sender, key) = (Sent){key, units_steady_millis()};
    uv_cond_broadcast(&sender->released);
    uv_mutex_unlock(&upstream->lock);
}

static bool is_worth_repeating(Upstream *upstream, RemoteOutcome outcome) {
    return outcome == REMOTE_DOWN || (outcome == REMOTE_ABANDONED && upstream->remote.stopping);
}

// A result that was replaced meanwhile stays marked, and is in the queue a second time. What was
// refused leaves the queue but stays marked, for the next start and its credentials.
static void record_outcome(Upstream *upstream, const Slot *sent, RemoteOutcome outcome) {
    if (is_worth_repeating(upstream, outcome) || outcome == REMOTE_REFUSED)
        return;
    Index *index = &upstream->store->index;
    Slot *slot = index_hold(index, sent->key);
    if (slot) {
        slot->queued = slot->queued && slot->used != sent->used && slot->place != sent->place;
        index_release(index, sent->key);
    }
    store_count(upstream->store,
                outcome == REMOTE_OK ? COUNT_UPSTREAM_SENT : COUNT_UPSTREAM_DROPPED, 1);
}

// REMOTE_MISSING here means that the store no longer has it.
static RemoteOutcome put_blob(Upstream *upstream, CURL *curl, const Address *address,
                              Error *error) {
    Store *store = upstream->store;
    Key key = lookup_key(store, &address->space, KIND_CONTENT, &address->digest);
    Record record;
    Text buffer = {0};
    StoreBody body;
    RemoteOutcome outcome = lookup_open(store, key, &address->digest, lookup_patiently(&buffer),
                                        &record, &body) == STORE_OK
                                ? remote_put(&upstream->remote, curl, address, &body, error)
                                : REMOTE_MISSING;
    store_body_close(&body);
    text_close(&buffer);
    return outcome;
}

// A blob that was uploaded is always sent, which renews it in a bucket that expires objects and
// mends a damaged copy. If `needed`, any other is sent when the upstream lacks it.
static RemoteOutcome send_blob(Upstream *upstream, CURL *curl, const Address *address, bool needed,
                               Error *error) {
    Key key = lookup_key(upstream->store, &address->space, KIND_GRANT, &address->digest);
    bool recent = claim(upstream, key);
    Slot slot;
    index_get(&upstream->store->index, key, &slot);
    // That the upstream has a blob is not enough: it may be there for another prefix.
    RemoteOutcome outcome = REMOTE_OK;
    if (slot_is_live(&slot) ? slot.queued : !recent)
        outcome = REMOTE_MISSING;
    else if (needed && !recent)
        outcome = remote_head(&upstream->remote, curl, address, error);
    // Without the right to list a bucket, S3 answers 403 for what it lacks.
    bool sends = (outcome == REMOTE_MISSING || outcome == REMOTE_REFUSED) && slot_is_live(&slot);
    if (sends) {
        outcome = put_blob(upstream, curl, address, error);
        record_outcome(upstream, &slot, outcome);
    }
    release(upstream, key, sends && outcome == REMOTE_OK);
    return outcome;
}

static RemoteOutcome send_result(Upstream *upstream, CURL *curl, const Address *address, Key key,
                                 Error *error) {
    Store *store = upstream->store;
    claim(upstream, key);
    Slot slot;
    index_get(&store->index, key, &slot);
    Text result = {0};
    Digests blobs = {0};
    RemoteOutcome outcome = REMOTE_OK;
    if (slot.queued) {
        if (!lookup_load(store, key, &address->digest, STORE_RESULT_LIMIT, &result) ||
            result_list_blobs(store, &address->space, text_str(&result), true, &blobs) != STORE_OK)
            outcome = REMOTE_MISSING;
        for (size_t i = 0; i < blobs.count && outcome == REMOTE_OK; i++)
            outcome = send_blob(upstream, curl, &(Address){address->space, blobs.items[i], false},
                                true, error);
        StoreBody body = store_body_of(text_str(&result));
        if (outcome == REMOTE_OK)
            outcome = remote_put(&upstream->remote, curl, address, &body, error);
        record_outcome(upstream, &slot, outcome);
    }
    release(upstream, key, false);
    vec_close(&blobs);
    text_close(&result);
    return outcome;
}

// REMOTE_ABANDONED if there was nothing to do.
static RemoteOutcome send_entry(Upstream *upstream, CURL *curl, Key key, Error *error) {
    Store *store = upstream->store;
    Slot slot;
    Record record;
    if (index_get(&store->index, key, &slot) && !slot.queued)
        return REMOTE_ABANDONED;
    // The first read can lose a race with compaction.
    if (!lookup_follow_head(store, &slot, &record)) {
        store_count(store, COUNT_UPSTREAM_DROPPED, 1);
        return REMOTE_ABANDONED;
    }
    Address address = {.digest = record.head.digest, .is_result = key_kind(key) == KIND_RESULT};
    lookup_space_of_record(store, &record, &address.space);
    return address.is_result ? send_result(upstream, curl, &address, key, error)
                             : send_blob(upstream, curl, &address, false, error);
}

static void adjust_pause(Sender *sender, RemoteOutcome outcome) {
    uint64_t now = units_steady_millis();
    if (outcome == REMOTE_OK && sender->pause) {
        sender->pause = sender->resume_at = 0;
        uv_cond_broadcast(&sender->crew.wake);
    } else if (outcome == REMOTE_DOWN && now >= sender->resume_at) {
        uint64_t pause = sender->pause * 2 + SHORTEST_PAUSE;
        sender->pause = pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE;
        sender->resume_at = now + sender->pause;
    }
}

// Called with the lock, which it drops for the slow part.
static void send_next(Upstream *upstream, SendQueue *queue, CURL *curl) {
    Sender *sender = &upstream->sender;
    Key key = queue->keys.items[queue->next++];
    sender->busy++;
    Error error;
    RemoteOutcome outcome;
    int tries = 0;
    do {
        uv_mutex_unlock(&upstream->lock);
        outcome = send_entry(upstream, curl, key, &error);
        uv_mutex_lock(&upstream->lock);
    } while (queue == &sender->fresh && upstream_retries(upstream, outcome, ++tries));
    sender->busy--;
    upstream_note(upstream, true, outcome, &error);
    adjust_pause(sender, outcome);
    if (outcome == REMOTE_REFUSED)
        store_count(upstream->store, COUNT_UPSTREAM_DROPPED, 1);
    if (is_worth_repeating(upstream, outcome))
        enqueue(upstream, &sender->failed, key);
    publish(upstream);
}

// New entries go first, so that those which keep failing hold up no others.
static void run_sender(void *context) {
    Upstream *upstream = context;
    Sender *sender = &upstream->sender;
    CURL *curl = crew_curl();
    uv_mutex_lock(&upstream->lock);
    while (!upstream->remote.stopping) {
        uint64_t now = units_steady_millis();
        if (length_of(&sender->fresh))
            send_next(upstream, &sender->fresh, curl);
        else if (!length_of(&sender->failed))
            crew_wait(&sender->crew, upstream, 0);
        else if (now < sender->resume_at)
            crew_wait(&sender->crew, upstream, sender->resume_at - now);
        else
            send_next(upstream, &sender->failed, curl);
    }
    uv_mutex_unlock(&upstream->lock);
    curl_easy_cleanup(curl);
}
