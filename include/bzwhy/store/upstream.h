// A larger cache behind the store: an S3 bucket, or any HTTP cache.
//
// Clients are only ever served from the store. A miss copies the entry in, a result together with
// every blob it names, so the store's checks and leases hold whatever the upstream later expires.
// Uploads are sent on in the background.
#ifndef BZWHY_STORE_UPSTREAM_H
#define BZWHY_STORE_UPSTREAM_H

#include "bzwhy/store/store_serve.h"

typedef struct {
    const char *url;      // s3://BUCKET/PREFIX or http(s)://...
    const char *endpoint; // of an S3 store other than Amazon's, or NULL
    const char *ca_file;  // or NULL
    // Separated by commas, or NULL: those under which bazel-remote took results and ignored them.
    const char *old_prefixes;
    bool read_only;
    int64_t timeout_millis; // for an answer; one that is arriving briskly gets longer
} UpstreamOptions;

typedef struct Upstream Upstream;

// Checks the options and the AWS_* variables, and contacts nobody.
Upstream *upstream_open(const UpstreamOptions *options, Error *error);
// Call it before the store takes uploads.
void upstream_start(Upstream *upstream, Store *store);
// Goes on sending for at most `millis`. What is left is sent after the next start.
void upstream_close(Upstream *upstream, int64_t millis);

typedef struct UpstreamWaiter {
    // Called on another thread, with a lock held, once the store has the entry or will not get it.
    void (*wake)(void *context);
    void *context;

    struct Fetch *fetch;
    struct UpstreamWaiter *next;
    uint64_t since, progress;
} UpstreamWaiter;

// False if there is nothing to wait for, because the upstream is known to be down or slow.
bool upstream_fetch(Upstream *upstream, const StoreSpace *space, const Digest *digest,
                    bool is_result, UpstreamWaiter *waiter);

// Ends the wait if it has been too long, or if `anyway`. If it returns true, no wake will come.
bool upstream_give_up(Upstream *upstream, UpstreamWaiter *waiter, bool anyway);

#endif
