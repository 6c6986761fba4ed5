// Lets threads fill one Pool together. Two logs have nearly the same strings, and so nearly twice
// the memory would go to pools that each thread kept to its end.
//
// The first seat interns in the common pool itself. Each other has a pool of its own, which it
// hands over while the rest stand back. They do so strictly in turn, so the Ids never depend on
// which thread was faster.
#ifndef BZWHY_BASE_POOL_RING_H
#define BZWHY_BASE_POOL_RING_H

#include <pthread.h>

#include "bzwhy/base/pool.h"

enum { POOL_RING_SEATS = 4 };

typedef struct PoolSeat {
    struct PoolRing *ring;
    Pool *pool;
    Pool own;
    Indexes common_ids; // for each Id of `own` that was handed over
} PoolSeat;

typedef struct PoolRing {
    PoolSeat seats[POOL_RING_SEATS];
    size_t count, turn;
    unsigned waited_for; // a bit for each seat
    pthread_mutex_t lock;
    pthread_cond_t passed;
} PoolRing;

// It must not move until it is closed.
void pool_ring_init(PoolRing *ring, Pool *common, size_t count);
void pool_ring_close(PoolRing *ring);

// For a seat that got no thread: the first seat calls this, and the other's turns then come last.
void pool_ring_skip(PoolSeat *seat);

// For whoever fills a pool, where it holds no Str of it and relies on no Id being the only one for
// its bytes. It does nothing outside a ring.
void pool_ring_pause(Pool *pool);

// Every seat ends with this, which completes its `common_ids`.
void pool_ring_leave(PoolSeat *seat);

#endif
