// The upstream's health. A request that fails is repeated, as Amazon advises for S3, after
// a random wait whose limit doubles. Once an answer is late, or several reads in a row have failed
// all their tries, misses stop waiting for the upstream. A probe then looks for its return, ever
// less often if it keeps failing.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/units.h"
#include "tier.h"

enum { SHORTEST_PAUSE = 250, LONGEST_PAUSE = 15000, FORGIVEN_AFTER = 60000 };
// Together the waits stay far below the three seconds that a miss is given by default.
enum { TRIES = 4, FIRST_BACKOFF = 100, TOLERATED_FAILURES = 2 };

static void shun(Upstream *upstream) {
    uint64_t now = units_steady_millis(), pause = upstream->probe_pause * 2;
    if (now - upstream->shunned_at > FORGIVEN_AFTER || pause < SHORTEST_PAUSE)
        pause = SHORTEST_PAUSE;
    upstream->probe_pause = pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE;
    upstream->shunned_at = now;
    upstream->is_shunned = true;
    uv_cond_signal(&upstream->prober.wake);
}

bool upstream_retries(Upstream *upstream, RemoteOutcome outcome, int tries) {
    if (outcome != REMOTE_DOWN || tries >= TRIES || upstream->is_shunned ||
        upstream->remote.stopping)
        return false;
    uv_mutex_unlock(&upstream->lock);
    uv_sleep((unsigned)(hash_pair(uv_hrtime(), 0) % (FIRST_BACKOFF << (tries - 1))));
    uv_mutex_lock(&upstream->lock);
    return true;
}

void upstream_note_down(Upstream *upstream, const Error *error) {
    upstream->failed_reads = TOLERATED_FAILURES;
    upstream_note(upstream, false, REMOTE_DOWN, error);
}

void upstream_note(Upstream *upstream, bool is_write, RemoteOutcome outcome, const Error *error) {
    if (outcome == REMOTE_ABANDONED)
        return;
    State *state = upstream->store->state;
    bool failed = outcome >= REMOTE_REJECTED;
    if (failed)
        stats_note_upstream_problem(upstream->store, error->message);
    if (!is_write)
        upstream->failed_reads = outcome == REMOTE_DOWN ? upstream->failed_reads + 1 : 0;
    if (!is_write && upstream->failed_reads > TOLERATED_FAILURES && !upstream->is_shunned)
        shun(upstream);
    *(is_write ? &upstream->writes_fail : &upstream->reads_fail) = failed;
    state->upstream = upstream->reads_fail || upstream->writes_fail || upstream->is_shunned
                          ? UPSTREAM_FAILING
                          : UPSTREAM_WORKING;
}

static bool ignore_body(void *context, Str bytes, uint64_t size) {
    (void)context, (void)bytes, (void)size;
    return true;
}

// Asks for a blob that nobody has: unlike a HEAD, a GET tells that from a missing bucket.
static void probe(Upstream *upstream, CURL *curl) {
    Address address = {.digest = digest_of(str("bzwhy asks whether its upstream is there"))};
    Error error;
    RemoteOutcome outcome;
    uint64_t start;
    int tries = 0;
    do {
        start = units_steady_millis();
        uv_mutex_unlock(&upstream->lock);
        outcome = remote_get(&upstream->remote, curl, &address, ignore_body, NULL, &error);
        uv_mutex_lock(&upstream->lock);
    } while (upstream_retries(upstream, outcome, ++tries));
    if (outcome <= REMOTE_MISSING &&
        units_steady_millis() - start > (uint64_t)upstream->remote.timeout_millis) {
        error_set(&error, "it answers too slowly");
        outcome = REMOTE_DOWN;
    }
    upstream->is_shunned = false;
    if (outcome == REMOTE_DOWN)
        upstream_note_down(upstream, &error);
    else
        upstream_note(upstream, false, outcome, &error);
}

// The first probe shows a wrong address or key in the status before any build runs.
static void run_prober(void *context) {
    Upstream *upstream = context;
    CURL *curl = crew_curl();
    uv_mutex_lock(&upstream->lock);
    probe(upstream, curl);
    while (!upstream->remote.stopping) {
        uint64_t due = upstream->shunned_at + upstream->probe_pause, now = units_steady_millis();
        if (upstream->is_shunned && now >= due)
            probe(upstream, curl);
        else
            crew_wait(&upstream->prober, upstream, upstream->is_shunned ? due - now : 0);
    }
    uv_mutex_unlock(&upstream->lock);
    curl_easy_cleanup(curl);
}

void prober_start(Upstream *upstream) {
    crew_call(&upstream->prober, 1, 1, run_prober, upstream);
}
