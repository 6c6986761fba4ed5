#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "tier.h"

Upstream *upstream_open(const UpstreamOptions *options, Error *error) {
    Upstream *upstream = memory_alloc(1, sizeof *upstream);
    upstream->read_only = options->read_only;
    if (uv_mutex_init(&upstream->lock) || uv_cond_init(&upstream->prober.wake) ||
        uv_cond_init(&upstream->fetcher.crew.wake) || uv_cond_init(&upstream->sender.crew.wake) ||
        uv_cond_init(&upstream->sender.released))
        memory_exhausted();
    const Remote *remote = &upstream->remote;
    if (remote_open(&upstream->remote, options, error) &&
        (!remote->ca_file || access(remote->ca_file, R_OK) == 0 ||
         error_errno(error, "cannot read %s", remote->ca_file)))
        return upstream;
    upstream_close(upstream, 0);
    return NULL;
}

void upstream_start(Upstream *upstream, Store *store) {
    upstream->store = store;
    store->state->upstream = UPSTREAM_WORKING;
    uv_mutex_lock(&upstream->lock);
    prober_start(upstream);
    if (!upstream->read_only)
        sender_start(upstream);
    uv_mutex_unlock(&upstream->lock);
}

static void await_backlog(Upstream *upstream, int64_t millis) {
    for (int64_t until = units_steady_millis() + millis; sender_is_busy(&upstream->sender) &&
                                                         !upstream->is_shunned &&
                                                         units_steady_millis() < until;)
        (void)uv_cond_timedwait(&upstream->sender.released, &upstream->lock, 10000000);
}

void upstream_close(Upstream *upstream, int64_t millis) {
    if (!upstream)
        return;
    Crew *crews[] = {&upstream->prober, &upstream->fetcher.crew, &upstream->sender.crew};
    uv_mutex_lock(&upstream->lock);
    await_backlog(upstream, millis);
    upstream->remote.stopping = true;
    for (size_t i = 0; i < COUNT_OF(crews); i++)
        uv_cond_broadcast(&crews[i]->wake);
    uv_mutex_unlock(&upstream->lock);
    for (size_t i = 0; i < COUNT_OF(crews); i++)
        vec_each (thread, &crews[i]->threads)
            uv_thread_join(thread);
    for (size_t i = 0; i < COUNT_OF(crews); i++) {
        vec_close(&crews[i]->threads);
        uv_cond_destroy(&crews[i]->wake);
    }
    vec_close(&upstream->sender.fresh.keys);
    vec_close(&upstream->sender.failed.keys);
    vec_close(&upstream->sender.claims);
    uv_cond_destroy(&upstream->sender.released);
    uv_mutex_destroy(&upstream->lock);
    remote_close(&upstream->remote);
    free(upstream);
}
