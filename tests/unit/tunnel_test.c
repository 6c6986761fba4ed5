#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "docker/tunnel.h"
#include "support/support.h"

// Two tunnels joined to each other, with the far ends of the sockets that they carry.
typedef struct {
    Tunnel near, far;
    int callers[2], servers[2];
    size_t opened, accepted;
    uint64_t seed;
} Link;

static int connect_pair(int *other) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    *other = ends[1];
    return ends[0];
}

static bool accept_channel(void *context, Channel *channel, Str words, Error *error) {
    (void)words, (void)error;
    Link *link = context;
    channel->fd = connect_pair(&link->servers[link->accepted++]);
    return true;
}

static void carry(Link *link, Tunnel *from, Tunnel *to) {
    PollSet polled = {0};
    tunnel_watch(from, &polled);
    poll(polled.items, polled.count, 0);
    tunnel_serve(from, &polled);
    vec_close(&polled);
    // In pieces that split frames anywhere.
    for (Str bytes; (bytes = backlog_peek(&from->output)).size;) {
        Error error;
        bytes.size = 1 + support_random(&link->seed, (uint32_t)bytes.size);
        assert_ok(tunnel_receive(to, bytes, &error), &error);
        backlog_take(&from->output, bytes.size);
    }
}

static void pump(Link *link) {
    carry(link, &link->near, &link->far);
    carry(link, &link->far, &link->near);
}

static void open_link(Link *link, size_t channels) {
    signal(SIGPIPE, SIG_IGN);
    *link = (Link){.far.handlers = {link, .accept = accept_channel}, .seed = 1};
    while (link->opened < channels)
        tunnel_open(&link->near, connect_pair(&link->callers[link->opened++]), (Str){"", 1});
    pump(link);
}

static void close_link(Link *link) {
    tunnel_close(&link->near);
    tunnel_close(&link->far);
}

TEST(a_stalled_channel_is_bounded_and_holds_up_no_other) {
    Link link;
    open_link(&link, 2);
    static uint8_t bytes[50000];
    size_t stalled = 0, sent = 0, received = 0;
    while (received < 8 * TUNNEL_WINDOW) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)((sent + i) % 251);
        ssize_t size = write(link.callers[0], bytes, sizeof bytes);
        stalled += size > 0 ? size : 0;
        size = write(link.callers[1], bytes, sizeof bytes);
        sent += size > 0 ? size : 0;
        pump(&link);
        size = read(link.servers[1], bytes, sizeof bytes);
        for (ssize_t i = 0; i < size; i++)
            if (bytes[i] != received++ % 251)
                fail_msg("byte %zu differs", received);
    }
    assert_in_range(stalled, TUNNEL_WINDOW, 3 * TUNNEL_WINDOW);
    close_link(&link);
}

TEST(each_direction_ends_on_its_own) {
    Link link;
    open_link(&link, 1);
    char bytes[8];
    assert_int_equal(write(link.callers[0], "ask", 3), 3);
    shutdown(link.callers[0], SHUT_WR);
    pump(&link);
    pump(&link);
    assert_int_equal(read(link.servers[0], bytes, sizeof bytes), 3);
    assert_int_equal(read(link.servers[0], bytes, sizeof bytes), 0);

    assert_int_equal(write(link.servers[0], "reply", 5), 5);
    close(link.servers[0]);
    for (int i = 0; i < 3; i++)
        pump(&link);
    assert_int_equal(read(link.callers[0], bytes, sizeof bytes), 5);
    assert_int_equal(link.near.channels.count + link.far.channels.count, 0);
    close_link(&link);
}

TEST(a_reader_that_left_frees_its_channel) {
    Link link;
    open_link(&link, 1);
    static const char bytes[50000];
    close(link.callers[0]);
    for (int i = 0; i < 100; i++) {
        assert_true(write(link.servers[0], bytes, sizeof bytes) > 0);
        pump(&link);
    }
    close(link.servers[0]);
    for (int i = 0; i < 3; i++)
        pump(&link);
    assert_int_equal(link.near.channels.count + link.far.channels.count, 0);
    close_link(&link);
}

TEST(breaches_are_refused) {
    static const char *const frames[][2] = {
        {"X\0\0\0\1\0\0\0\0", "malformed"},      {"D\0\0\0\1\xff\0\0\0", "malformed"},
        {"E\0\0\0\7\0\0\0\0", "no channel"},     {"C\0\0\0\1\0\0\0\1", "never sent"},
        {"M\0\0\0\0\0\0\0\0", "without an end"},
    };
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        Link link;
        Error error;
        open_link(&link, 1);
        assert_false(tunnel_receive(&link.far, (Str){frames[i][0], 9}, &error));
        assert_contains(error.message, frames[i][1]);
        close_link(&link);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stalled_channel_is_bounded_and_holds_up_no_other),
        cmocka_unit_test(each_direction_ends_on_its_own),
        cmocka_unit_test(a_reader_that_left_frees_its_channel),
        cmocka_unit_test(breaches_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
