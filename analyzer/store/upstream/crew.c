// Threads that are started as work comes for them.
#include "bzwhy/base/memory.h"
#include "tier.h"

void crew_call(Crew *crew, size_t work, size_t limit, uv_thread_cb body, Upstream *upstream) {
    uv_thread_t thread;
    if (crew->idle < work && crew->threads.count < limit && !upstream->remote.stopping &&
        uv_thread_create(&thread, body, upstream) == 0)
        vec_push(&crew->threads, thread);
    else
        uv_cond_signal(&crew->wake);
}

void crew_wait(Crew *crew, Upstream *upstream, uint64_t millis) {
    crew->idle++;
    if (millis)
        (void)uv_cond_timedwait(&crew->wake, &upstream->lock, millis * 1000000);
    else
        uv_cond_wait(&crew->wake, &upstream->lock);
    crew->idle--;
}

CURL *crew_curl(void) {
    CURL *curl = curl_easy_init();
    if (!curl)
        memory_exhausted();
    return curl;
}
