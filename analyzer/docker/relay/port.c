// With --network host, the container's loopback is open to every user of the host. So the URL
// holds a secret, and a connection reaches the tunnel only after its first request has shown it.
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include "relay.h"

// Below the ports that Linux gives to outgoing connections.
enum { FIRST_PORT = 20000, PORT_COUNT = 10000, CALLER_LIMIT = 256 };

#define EMPTY_BLOB "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

bool port_open(Port *port, Error *error) {
    *port = (Port){.listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    uint32_t random[5];
    if (port->listener < 0 || getrandom(random, sizeof random, 0) != sizeof random)
        return error_errno(error, "cannot open a socket");
    snprintf(port->secret, sizeof port->secret, "%08x%08x%08x%08x", random[0], random[1], random[2],
             random[3]);
    // Only a port that was asked for by number stays reserved after port_stop.
    for (uint32_t tries = 0; tries < PORT_COUNT; tries++) {
        port->number = (uint16_t)(FIRST_PORT + (random[4] + tries) % PORT_COUNT);
        struct sockaddr_in address = loopback(port->number);
        if (bind(port->listener, (struct sockaddr *)&address, sizeof address) == 0 ||
            errno != EADDRINUSE)
            break;
    }
    snprintf(port->url, sizeof port->url, "http://127.0.0.1:%d/%s", port->number, port->secret);
    struct sockaddr_in bound = {0};
    getsockname(port->listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    if (!bound.sin_port || listen(port->listener, SOMAXCONN) != 0)
        return error_errno(error, "cannot listen on the container's loopback");
    setsockopt(port->listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return true;
}

static void dismiss(Caller *caller) {
    close(caller->fd);
    text_close(&caller->start);
}

void port_stop(Port *port) {
    shutdown(port->listener, SHUT_RDWR);
    vec_each (caller, &port->callers)
        dismiss(caller);
    vec_close(&port->callers);
}

void port_watch(Port *port, const Tunnel *tunnel, PollSet *polled) {
    bool has_room = tunnel->channels.count < TUNNEL_CHANNEL_LIMIT;
    port->poll_index = polled->count;
    vec_push(polled, (struct pollfd){.fd = has_room ? port->listener : -1, .events = POLLIN});
    vec_each (caller, &port->callers)
        vec_push(polled, (struct pollfd){.fd = caller->fd, .events = POLLIN});
}

// Takes the same time wherever they differ.
static bool is_secret(const Port *port, const char *guess) {
    int difference = 0;
    for (size_t i = 0; port->secret[i]; i++)
        difference |= port->secret[i] ^ guess[i];
    return difference == 0;
}

static void pass_on(Caller *caller, const char *tools, Tunnel *tunnel) {
    Text words = {0};
    words_add(&words, "cache");
    text_printf(&words, "%.*s%c", RELAY_TOOLS_DIGITS, tools, '\0');
    Channel *channel = tunnel_open(tunnel, caller->fd, text_str(&words));
    tunnel_send_data(tunnel, channel, text_str(&caller->start));
    text_close(&caller->start);
    text_close(&words);
}

// Returns whether the caller is still to be waited for.
static bool hear(Port *port, Caller *caller, Tunnel *tunnel) {
    char bytes[4096];
    ssize_t got = read(caller->fd, bytes, sizeof bytes);
    if (got < 0 && errno == EAGAIN)
        return true;
    if (got > 0)
        text_add(&caller->start, (Str){bytes, (size_t)got});
    Str path = text_str(&caller->start);
    bool is_long_enough =
        path.size >= strlen("HEAD //") + strlen(port->secret) + RELAY_TOOLS_DIGITS;
    if (got > 0 && !is_long_enough)
        return true;
    if (is_long_enough &&
        (str_skip(&path, "GET /") || str_skip(&path, "PUT /") || str_skip(&path, "HEAD /")) &&
        is_secret(port, path.data)) {
        pass_on(caller, path.data + strlen(port->secret) + strlen("/"), tunnel);
    } else {
        dismiss(caller);
    }
    return false;
}

void port_serve(Port *port, Tunnel *tunnel, const PollSet *polled) {
    const struct pollfd *events = &polled->items[port->poll_index];
    size_t kept = 0;
    for (size_t i = 0; i < port->callers.count; i++) {
        Caller *caller = &port->callers.items[i];
        // Strangers who stay silent must not crowd Bazel out.
        if (i + CALLER_LIMIT < port->callers.count)
            dismiss(caller);
        else if (!events[i + 1].revents || hear(port, caller, tunnel))
            port->callers.items[kept++] = *caller;
    }
    port->callers.count = kept;
    Caller caller = {-1, {0}};
    if (events[0].revents)
        caller.fd = accept4(port->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (caller.fd >= 0 && hear(port, &caller, tunnel))
        vec_push(&port->callers, caller);
}

int port_probe(const Port *port) {
    struct sockaddr_in address = loopback(port->number);
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                   dprintf(fd, "GET /%s/%0*d/cas/" EMPTY_BLOB " HTTP/1.1\r\nHost: relay\r\n\r\n",
                           port->secret, RELAY_TOOLS_DIGITS, 0) > 0))
        return fd;
    close(fd);
    return -1;
}
