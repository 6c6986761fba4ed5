// Single blocking requests to the upstream. S3 and HTTP caches differ only in how a request is
// addressed and signed.
#ifndef BZWHY_STORE_REMOTE_H
#define BZWHY_STORE_REMOTE_H

#include <curl/curl.h>
#include <stdatomic.h>

#include "bzwhy/store/upstream.h"

typedef enum { FLAVOUR_UNKNOWN, FLAVOUR_PREFIXED, FLAVOUR_BAZEL_REMOTE } Flavour;

typedef struct {
    Arena arena;
    bool is_s3;
    const char *base;                                                 // without a final slash
    const char *region;                                               // of an S3 store
    const char *status_url;                                           // of an HTTP cache
    const char *ca_file, *user, *password, *signing, *session_header; // each may be NULL
    const char *old_prefixes;                                         // see UpstreamOptions
    int64_t timeout_millis;
    _Atomic Flavour flavour;
    _Atomic uint64_t progress; // bytes fetched, with something added for each answer
    atomic_bool stopping;
} Remote;

typedef enum {
    REMOTE_OK,
    REMOTE_MISSING,
    REMOTE_ABANDONED, // by us
    REMOTE_REJECTED,  // this entry, for good
    REMOTE_REFUSED,   // by our credentials or our bucket, until they are changed
    REMOTE_DOWN,      // asking again may help
} RemoteOutcome;

typedef struct {
    StoreSpace space;
    Digest digest;
    bool is_result;
} Address;

// `size` is that of the whole body, or STORE_SIZE_UNKNOWN. Returns false to abandon the request.
typedef bool (*RemoteSink)(void *context, Str bytes, uint64_t size);

// remote_config.c
bool remote_open(Remote *remote, const UpstreamOptions *options, Error *error);
void remote_close(Remote *remote);
void remote_add_url(const Remote *remote, const Address *address, Text *url);

// A thread keeps one `curl`, and with it its connection. Outcomes from REMOTE_REJECTED on fill
// `error`, without credentials.
RemoteOutcome remote_get(Remote *remote, CURL *curl, const Address *address, RemoteSink sink,
                         void *context, Error *error);
RemoteOutcome remote_head(Remote *remote, CURL *curl, const Address *address, Error *error);
RemoteOutcome remote_put(Remote *remote, CURL *curl, const Address *address, const StoreBody *body,
                         Error *error);

// Whether a blob fetched under this prefix must have been uploaded under it.
RemoteOutcome remote_keeps_apart(Remote *remote, CURL *curl, const StoreSpace *space, bool *apart,
                                 Error *error);

#endif
