#include <fcntl.h>

#include "docker/inbox.h"
#include "support/support.h"

#define WORDS(literal) ((Str){literal, sizeof(literal)})

typedef struct {
    Inbox inbox;
    Tunnel relay;
    Error error;
    int connections;
} Ends;

static int no_cache(void *context, const char *tools) {
    (void)tools;
    ((Ends *)context)->connections++;
    return -1;
}

static int create_file(void *context) {
    (void)context;
    return open(support_path("log"), O_RDWR | O_CREAT | O_TRUNC, 0600);
}

static void open_ends(Ends *ends) {
    *ends = (Ends){0};
    inbox_init(&ends->inbox,
               (InboxHandlers){ends, .connect = no_cache, .create_file = create_file});
}

static void close_ends(Ends *ends) {
    inbox_close(&ends->inbox);
    tunnel_close(&ends->relay);
}

static bool deliver(Ends *ends) {
    Str bytes = backlog_peek(&ends->relay.output);
    bool ok = tunnel_receive(&ends->inbox.tunnel, bytes, &ends->error);
    backlog_take(&ends->relay.output, bytes.size);
    return ok;
}

TEST(a_container_claims_only_its_own_facts) {
    Ends ends;
    open_ends(&ends);
    tunnel_send_message(&ends.relay, WORDS("began\0"
                                           "1\0user\0dev\0container\0other\0compiler\0/etc/shadow\0"
                                           "option\0--copt=-O2\0command line\0"));
    tunnel_send_message(&ends.relay, WORDS("gap\0"
                                           "1\0why"));
    assert_ok(deliver(&ends), &ends.error);
    const Arrival *arrival = inbox_next(&ends.inbox);
    assert_string_equal(arrival->gap, "why");
    assert_string_equal(arrival->build.user, "dev");
    assert_null(arrival->build.container.id);
    assert_null(arrival->build.compiler.path);
    assert_string_equal(arrival->build.options.items[0].text, "--copt=-O2");
    close_ends(&ends);
}

TEST(only_a_hash_can_extend_the_prefix) {
    Ends ends;
    open_ends(&ends);
    tunnel_open(&ends.relay, -1, WORDS("cache"));
    tunnel_open(&ends.relay, -1, WORDS("cache\0../../0123456789"));
    tunnel_open(&ends.relay, -1, WORDS("cache\0abcdef0123456789/more"));
    tunnel_open(&ends.relay, -1, WORDS("cache\0abcdef0123456789"));
    assert_ok(deliver(&ends), &ends.error);
    assert_int_equal(ends.connections, 1);
    close_ends(&ends);
}

static void send_words(Ends *ends, const char *verb, const char *id) {
    Text words = {0};
    words_add(&words, verb);
    words_add(&words, id);
    tunnel_send_message(&ends->relay, text_str(&words));
    text_close(&words);
}

static Channel *send_log(Ends *ends, const char *id, const char *size, const char *bytes) {
    send_words(ends, "began", id);
    Text words = {0};
    words_add(&words, "log");
    words_add(&words, id);
    words_add(&words, size);
    Channel *channel = tunnel_open(&ends->relay, -1, text_str(&words));
    tunnel_send_data(&ends->relay, channel, str(bytes));
    text_close(&words);
    return channel;
}

TEST(builds_keep_the_order_in_which_they_ended) {
    Ends ends;
    open_ends(&ends);
    Channel *slow = send_log(&ends, "1", "4", "sl");
    tunnel_end(&ends.relay, send_log(&ends, "2", "4", "fast"));
    assert_ok(deliver(&ends), &ends.error);
    assert_null(inbox_next(&ends.inbox));

    tunnel_send_data(&ends.relay, slow, str("ow"));
    tunnel_end(&ends.relay, slow);
    assert_ok(deliver(&ends), &ends.error);
    for (uint32_t id = 1; id <= 2; id++) {
        assert_int_equal(inbox_next(&ends.inbox)->id, id);
        assert_null(inbox_next(&ends.inbox)->gap);
        inbox_remove(&ends.inbox);
    }
    close_ends(&ends);
}

TEST(what_did_not_arrive_whole_is_a_gap) {
    Ends ends;
    open_ends(&ends);
    send_log(&ends, "1", "99999999999999", "huge");
    send_log(&ends, "2", "10", "half");
    send_words(&ends, "began", "3");
    send_words(&ends, "began", "4");
    send_words(&ends, "dropped", "4");
    assert_ok(deliver(&ends), &ends.error);
    inbox_cut_off(&ends.inbox);
    static const char *const reasons[] = {"too large", "the whole log", "before the build ended"};
    for (size_t i = 0; i < 3; i++) {
        assert_contains(inbox_next(&ends.inbox)->gap, reasons[i]);
        inbox_remove(&ends.inbox);
    }
    assert_null(inbox_next(&ends.inbox));
    close_ends(&ends);
}

TEST(limits_end_the_session) {
    Ends ends;
    open_ends(&ends);
    send_log(&ends, "1", "3", "more than three");
    assert_false(deliver(&ends));
    close_ends(&ends);

    open_ends(&ends);
    for (int i = 0; i < 1000; i++)
        send_words(&ends, "began", "1");
    assert_false(deliver(&ends));
    assert_contains(ends.error.message, "too many builds");
    close_ends(&ends);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_claims_only_its_own_facts),
        cmocka_unit_test(only_a_hash_can_extend_the_prefix),
        cmocka_unit_test(builds_keep_the_order_in_which_they_ended),
        cmocka_unit_test(what_did_not_arrive_whole_is_a_gap),
        cmocka_unit_test(limits_end_the_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
