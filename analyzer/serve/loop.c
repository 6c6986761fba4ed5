// An event loop: it gives each of its connections what that asks for, and keeps their deadlines.
#include "bzwhy/base/memory.h"
#include "connection.h"

enum {
    TICK_MILLIS = 100,
    LINGER_MILLIS = 2000,
    // Bazel never repeats the upload of a result, so closing a connection that it is about to reuse
    // can lose one. A build may sit in one action for hours.
    IDLE_MILLIS = 12 * 60 * 60 * 1000,
};

static void run(Connection *connection);

static void end_if_drained(Loop *loop) {
    if (!loop->drain_until || loop->connections.count > 0 ||
        uv_is_closing((uv_handle_t *)&loop->bell))
        return;
    uv_close((uv_handle_t *)&loop->bell, NULL);
    uv_close((uv_handle_t *)&loop->clock, NULL);
}

static void close_on_worker(uv_work_t *work) {
    connection_close_files(work->data);
}

static void after_closing(uv_work_t *work, int status) {
    (void)status;
    connection_close(work->data);
}

static void on_closed(uv_handle_t *handle) {
    Connection *connection = handle->data;
    if (connection_has_files(connection))
        uv_queue_work(handle->loop, &connection->work, close_on_worker, after_closing);
    else
        connection_close(connection);
}

static void drop(Connection *connection) {
    Loop *loop = connection->loop;
    Connection *last = vec_pop(&loop->connections);
    last->position = connection->position;
    loop->connections.items[last->position] = last;
    uv_close((uv_handle_t *)&connection->poll, on_closed);
    if (loop->connections.count == 0)
        uv_timer_stop(&loop->clock);
    end_if_drained(loop);
}

// An error shows again when the socket is next used.
static void on_ready(uv_poll_t *poll, int status, int events) {
    (void)events;
    Connection *connection = poll->data;
    if (status < 0)
        connection->events = 0;
    run(connection);
}

static void watch(Connection *connection, int events) {
    if (events != connection->events)
        uv_poll_start(&connection->poll, events, on_ready);
    connection->events = events;
}

// A head has one deadline however slowly it drips in; a body need only keep moving.
static void set_deadline(Connection *connection) {
    uint64_t now = uv_now(&connection->loop->loop);
    uint64_t timeout = (uint64_t)connection->server->options->timeout_millis;
    if (connection_is_idle(connection) && connection->has_answered) {
        connection->deadline = now + IDLE_MILLIS;
    } else if (connection->phase == PHASE_LINGER) {
        connection->deadline = connection->deadline ? connection->deadline : now + LINGER_MILLIS;
    } else if (connection->phase >= PHASE_BODY || !connection->deadline ||
               connection->deadline > now + timeout) {
        connection->deadline = now + timeout;
    }
}

static void on_work(uv_work_t *work) {
    Connection *connection = work->data;
    Text buffer = {0};
    connection->next_step = connection_run(connection, true, &buffer);
    text_close(&buffer);
}

static void follow(Connection *connection, Step step);

static void after_work(uv_work_t *work, int status) {
    (void)status;
    Connection *connection = work->data;
    follow(connection, connection->next_step);
}

static void on_fetched(void *context) {
    Connection *connection = context;
    loop_post(connection->loop, connection);
}

static void park(Connection *connection) {
    Exchange *exchange = &connection->exchange;
    exchange->asked_upstream = true;
    connection->waiter = (UpstreamWaiter){.wake = on_fetched, .context = connection};
    if (!upstream_fetch(connection->server->upstream, &connection->space, &exchange->digest,
                        exchange->is_result, &connection->waiter))
        loop_post(connection->loop, connection);
}

static void follow(Connection *connection, Step step) {
    Loop *loop = connection->loop;
    connection->step = step;
    if (step == STEP_CLOSE ||
        (loop->drain_until && step == STEP_READ && connection_is_idle(connection))) {
        drop(connection);
        return;
    }
    watch(connection, step == STEP_READ ? UV_READABLE : step == STEP_WRITE ? UV_WRITABLE : 0);
    if (step == STEP_WORKER)
        uv_queue_work(&loop->loop, &connection->work, on_work, after_work);
    else if (step == STEP_PARK)
        park(connection);
    else
        set_deadline(connection);
}

static void run(Connection *connection) {
    follow(connection, connection_run(connection, false, &connection->loop->buffer));
}

static void tend(Connection *connection, uint64_t now) {
    Loop *loop = connection->loop;
    if (connection->step == STEP_WORKER)
        return;
    if (connection->step == STEP_PARK) {
        if (upstream_give_up(connection->server->upstream, &connection->waiter,
                             loop->drain_until != 0))
            run(connection);
    } else if (loop->drain_until && now > loop->drain_until) {
        drop(connection);
    } else if (now <= connection->deadline) {
        uint64_t timeout = (uint64_t)connection->server->options->timeout_millis;
        if (connection->step == STEP_WRITE && connection->phase == PHASE_SEND)
            pieces_stall(connection, now + timeout - connection->deadline);
        // A last look at an idle connection finds a request that is already on its way.
        if (connection->step == STEP_PAUSE || (loop->drain_until && connection_is_idle(connection)))
            run(connection);
    } else if (connection->request.begun && connection->phase < PHASE_SEND) {
        connection->phase = PHASE_LATE;
        run(connection);
    } else {
        drop(connection);
    }
}

// Backwards, because dropping a connection moves the last one into its place.
static void on_tick(uv_timer_t *clock) {
    Loop *loop = clock->data;
    for (size_t i = loop->connections.count; i-- > 0;)
        tend(loop->connections.items[i], uv_now(&loop->loop));
}

static void adopt(Loop *loop, Connection *connection) {
    if (uv_poll_init_socket(&loop->loop, &connection->poll, connection->transport.fd) != 0) {
        connection_close(connection);
        return;
    }
    connection->loop = loop;
    connection->poll.data = connection->work.data = connection;
    connection->position = loop->connections.count;
    vec_push(&loop->connections, connection);
    if (loop->connections.count == 1)
        uv_timer_start(&loop->clock, on_tick, TICK_MILLIS, TICK_MILLIS);
    run(connection);
}

static void on_bell(uv_async_t *bell) {
    Loop *loop = bell->data;
    uv_mutex_lock(&loop->inbox_lock);
    Connections inbox = loop->inbox;
    loop->inbox = (Connections){0};
    bool drains = loop->told_to_drain;
    uv_mutex_unlock(&loop->inbox_lock);
    vec_each (connection, &inbox) {
        if ((*connection)->loop)
            run(*connection);
        else
            adopt(loop, *connection);
    }
    vec_close(&inbox);
    if (drains && !loop->drain_until) {
        loop->drain_until = uv_now(&loop->loop) + DRAIN_MILLIS;
        on_tick(&loop->clock);
        end_if_drained(loop);
    }
}

static void run_loop(void *context) {
    Loop *loop = context;
    uv_run(&loop->loop, UV_RUN_DEFAULT);
}

void loop_start(Loop *loop, Server *server) {
    loop->server = server;
    loop->bell.data = loop->clock.data = loop;
    if (uv_loop_init(&loop->loop) != 0 || uv_async_init(&loop->loop, &loop->bell, on_bell) != 0 ||
        uv_timer_init(&loop->loop, &loop->clock) != 0 || uv_mutex_init(&loop->inbox_lock) != 0 ||
        uv_thread_create(&loop->thread, run_loop, loop) != 0)
        memory_exhausted();
}

// The bell rings under the lock, so the loop cannot take the news and close the bell before it has.
void loop_post(Loop *loop, Connection *connection) {
    uv_mutex_lock(&loop->inbox_lock);
    vec_push(&loop->inbox, connection);
    uv_async_send(&loop->bell);
    uv_mutex_unlock(&loop->inbox_lock);
}

void loop_drain(Loop *loop) {
    uv_mutex_lock(&loop->inbox_lock);
    loop->told_to_drain = true;
    uv_async_send(&loop->bell);
    uv_mutex_unlock(&loop->inbox_lock);
}

void loop_close(Loop *loop) {
    uv_loop_close(&loop->loop);
    uv_mutex_destroy(&loop->inbox_lock);
    vec_close(&loop->connections);
    text_close(&loop->buffer);
}
