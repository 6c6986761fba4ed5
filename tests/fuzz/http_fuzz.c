// What a client can send to the server. The first byte chooses who the client is, and the size of
// the pieces in which the rest arrives.
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "bzwhy/base/os.h"
#include "serve/connection.h"
#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Server server;

static void close_server(void) {
    access_log_close(server.log);
    catalog_close(server.catalog);
    usage_close(server.usage);
    tokens_close(server.gate.tokens);
    store_close(server.store);
}

// It has no listener and no loop: each input gets a connection on a socket pair.
static void open_server(void) {
    static ServeOptions options = {.store = {.max_size = 4 << 20, .compress = true}};
    options.directory = support_path("store");
    Error error;
    server.options = &options;
    pthread_mutex_init(&server.builds.lock, NULL);
    server.store = store_open_writable(options.directory, &options.store, &error);
    assert_ok(server.store, &error);
    // The token in http_seeds.py.
    support_write("store/token",
                  str("0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"));
    server.gate.tokens = tokens_open(options.directory, &error);
    assert_ok(server.gate.tokens, &error);
    server.log = access_log_open(open("/dev/null", O_WRONLY | O_CLOEXEC));
    server.usage = usage_open(options.directory);
    store_on_conflict(server.store, usage_note_conflict, server.usage);
    server.catalog = catalog_open(server.store, NULL, server.usage, false);
    while (!catalog_is_current(server.catalog, str(""), 0))
        uv_sleep(1);
    signal(SIGPIPE, SIG_IGN);
    atexit(close_server);
}

static void take_replies(int client, Text *replies) {
    char window[64 << 10];
    for (ssize_t got; (got = recv(client, window, sizeof window, MSG_DONTWAIT)) > 0;)
        if (replies->size < sizeof window)
            text_add(replies, (Str){window, (size_t)got});
}

// Does the work of a loop and its workers.
static void converse(Connection *connection, int client, Str input, size_t piece, Text *replies) {
    Text buffer = {0};
    for (Step step = STEP_READ; step != STEP_CLOSE;) {
        if (step == STEP_READ && input.size == 0) {
            shutdown(client, SHUT_WR);
        } else if (step == STEP_READ) {
            ssize_t sent =
                send(client, input.data, piece < input.size ? piece : input.size, MSG_DONTWAIT);
            input = str_from(input, sent > 0 ? (size_t)sent : 0);
        }
        step = connection_run(connection, step == STEP_WORKER, &buffer);
        take_replies(client, replies);
    }
    text_close(&buffer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t pieces[] = {1 << 16, 1, 7, 300};
    if (!server.store)
        open_server();
    int ends[2];
    if (size == 0 || !os_socket_pair(ends))
        return 0;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    server.gate.anonymous = (Access)(data[0] / 4 % ACCESS_OWNER);
    Connection *connection = connection_open(&server, ends[0], &(Listener){0}, "fuzzer");
    Str input = {(const char *)data + 1, size - 1};
    Text replies = {0};
    converse(connection, ends[1], input, pieces[data[0] % 4], &replies);
    connection_close(connection);
    close(ends[1]);

    // A stranger, who has the token in neither of its forms, is never served.
    bool is_stranger = server.gate.anonymous == ACCESS_NONE &&
                       !str_contains(input, "456789abcdef") && !str_contains(input, "Njc4OWFi");
    if ((replies.size > 0 && !str_starts(text_str(&replies), "HTTP/1.1 ")) ||
        (is_stranger && str_contains(text_str(&replies), "HTTP/1.1 200")))
        abort();
    text_close(&replies);
    return 0;
}
