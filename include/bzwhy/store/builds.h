// What a server needs of its store and upstream for published builds (team/entry.h). All of it may
// wait for the disk or the network.
#ifndef BZWHY_STORE_BUILDS_H
#define BZWHY_STORE_BUILDS_H

#include "bzwhy/store/upstream.h"

// Visits the results of every prefix's builds, which store_each_result leaves out.
void store_each_build(Store *store, void (*visit)(void *context, const StoreResult *result),
                      void *context);

// Counts as a use of a result and its blobs, but leases nothing.
void store_keep_result(Store *store, const StoreSpace *space, const Digest *key);

// Has a result and its blobs copied in, and waits as a client would.
void upstream_await_result(Upstream *upstream, const StoreSpace *space, const Digest *key);

// These go past the store, for a result that changes. One that is missing is read as empty.
bool upstream_read_result(Upstream *upstream, const StoreSpace *space, const Digest *key,
                          Text *bytes);
// An upstream that is only read takes everything.
bool upstream_write_result(Upstream *upstream, const StoreSpace *space, const Digest *key,
                           Str bytes);

#endif
