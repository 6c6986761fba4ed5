// Requests that their caller waits for, on its own thread.
#include "bzwhy/store/builds.h"
#include "tier.h"

enum { LOOK_MILLIS = 5 };

static void note_woken(void *woken) {
    *(atomic_bool *)woken = true;
}

void upstream_await_result(Upstream *upstream, const StoreSpace *space, const Digest *key) {
    atomic_bool woken = false;
    UpstreamWaiter waiter = {.wake = note_woken, .context = &woken};
    if (upstream_fetch(upstream, space, key, true, &waiter))
        while (!upstream_give_up(upstream, &waiter, false) && !woken)
            uv_sleep(LOOK_MILLIS);
}

static bool is_shunned(Upstream *upstream) {
    uv_mutex_lock(&upstream->lock);
    bool shunned = upstream->is_shunned;
    uv_mutex_unlock(&upstream->lock);
    return shunned;
}

bool upstream_read_result(Upstream *upstream, const StoreSpace *space, const Digest *key,
                          Text *bytes) {
    if (is_shunned(upstream))
        return false;
    CURL *curl = crew_curl();
    Error ignored;
    RemoteOutcome outcome = remote_get(&upstream->remote, curl, &(Address){*space, *key, true},
                                       fetch_keep_result, bytes, &ignored);
    curl_easy_cleanup(curl);
    return outcome == REMOTE_OK || outcome == REMOTE_MISSING;
}

bool upstream_write_result(Upstream *upstream, const StoreSpace *space, const Digest *key,
                           Str bytes) {
    if (upstream->read_only)
        return true;
    CURL *curl = crew_curl();
    Error ignored;
    StoreBody body = store_body_of(bytes);
    RemoteOutcome outcome =
        remote_put(&upstream->remote, curl, &(Address){*space, *key, true}, &body, &ignored);
    curl_easy_cleanup(curl);
    return outcome == REMOTE_OK;
}
