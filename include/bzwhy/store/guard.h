// Serving a result only to a system that has the files it was made with (system/system.h).
//
// An action's key holds its latest result, with its footprint. That is what other machines and the
// upstream get. The results that it replaced on other systems live on as blobs, which the footprint
// names. A result without a footprint holds until one of its files changes after it was stored.
//
// All of this may wait for the disk, or for a container. STORE_WOULD_BLOCK means that another
// thread does, and that the call should be repeated later.
#ifndef BZWHY_STORE_GUARD_H
#define BZWHY_STORE_GUARD_H

#include "bzwhy/store/store_serve.h"
#include "bzwhy/system/system.h"

typedef struct {
    Store *store;
    System *system;
    int64_t since;              // what was seen of the system before this is looked at again
    const StoreSpace *refusals; // where to note why a result missed (refusal.h), or NULL
} Guard;

// `body` is what store_get_result gave. It is kept, or replaced by this system's own result, or
// else closed.
StoreOutcome guard_get_result(const Guard *guard, const StoreSpace *space, const Digest *key,
                              Text *buffer, StoreBody *body);

// In place of store_upload_finish, for a result. One whose files cannot be told is accepted, but
// not kept.
StoreOutcome guard_finish_upload(const Guard *guard, StoreUpload *upload, Error *error);

#endif
