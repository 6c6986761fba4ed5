#include "bzwhy/base/pool_ring.h"

void pool_ring_init(PoolRing *ring, Pool *common, size_t count) {
    *ring = (PoolRing){.count = count, .waited_for = (1U << count) - 1};
    pthread_mutex_init(&ring->lock, NULL);
    pthread_cond_init(&ring->passed, NULL);
    for (PoolSeat *seat = ring->seats; seat < ring->seats + count; seat++) {
        *seat = (PoolSeat){.ring = ring, .pool = seat == ring->seats ? common : &seat->own};
        pool_init(&seat->own);
        seat->pool->seat = seat;
    }
}

void pool_ring_close(PoolRing *ring) {
    for (PoolSeat *seat = ring->seats; seat < ring->seats + ring->count; seat++) {
        seat->pool->seat = NULL;
        pool_close(&seat->own);
        vec_close(&seat->common_ids);
    }
    pthread_cond_destroy(&ring->passed);
    pthread_mutex_destroy(&ring->lock);
}

static size_t number_of(const PoolSeat *seat) {
    return (size_t)(seat - seat->ring->seats);
}

static void await_turn(const PoolSeat *seat) {
    PoolRing *ring = seat->ring;
    pthread_mutex_lock(&ring->lock);
    while (ring->waited_for && ring->turn != number_of(seat))
        pthread_cond_wait(&ring->passed, &ring->lock);
    pthread_mutex_unlock(&ring->lock);
}

static void pass_turn(const PoolSeat *seat, bool for_good) {
    PoolRing *ring = seat->ring;
    pthread_mutex_lock(&ring->lock);
    ring->waited_for &= ~((unsigned)for_good << number_of(seat));
    if (ring->turn == number_of(seat) && ring->waited_for)
        do
            ring->turn = (ring->turn + 1) % ring->count;
        while (!(ring->waited_for >> ring->turn & 1));
    pthread_cond_broadcast(&ring->passed);
    pthread_mutex_unlock(&ring->lock);
}

static void hand_over(PoolSeat *seat) {
    if (seat->pool != &seat->own)
        return;
    await_turn(seat);
    pool_hand_over(&seat->own, seat->ring->seats[0].pool, &seat->common_ids);
}

void pool_ring_skip(PoolSeat *seat) {
    pass_turn(seat, true);
}

void pool_ring_pause(Pool *pool) {
    PoolSeat *seat = pool->seat;
    if (!seat)
        return;
    hand_over(seat);
    pass_turn(seat, false);
    if (seat->pool != &seat->own)
        await_turn(seat);
}

void pool_ring_leave(PoolSeat *seat) {
    hand_over(seat);
    pass_turn(seat, true);
}
