#include "transport.h"

#include <errno.h>
#include <openssl/err.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"

// Without this, OpenSSL asks on the terminal for the passphrase of an encrypted key.
static int no_passphrase(char *buffer, int size, int writing, void *context) {
    (void)buffer, (void)size, (void)writing, (void)context;
    return -1;
}

static const char *tls_problem(void) {
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    return reason ? reason : "unknown error";
}

SSL_CTX *transport_tls_open(const char *certificate, const char *key, Error *error) {
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    if (!tls)
        memory_exhausted();
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                              SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_read_ahead(tls, 1);
    SSL_CTX_set_default_passwd_cb(tls, no_passphrase);
    if (SSL_CTX_use_certificate_chain_file(tls, certificate) != 1)
        error_set(error, "cannot use %s as a PEM certificate: %s", certificate, tls_problem());
    else if (SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) != 1 ||
             SSL_CTX_check_private_key(tls) != 1)
        error_set(error, "cannot use %s as the certificate's unencrypted PEM key: %s", key,
                  tls_problem());
    else
        return tls;
    SSL_CTX_free(tls);
    return NULL;
}

void transport_open(Transport *transport, int fd, SSL_CTX *tls) {
    *transport = (Transport){.fd = fd};
    if (!tls)
        return;
    transport->tls = SSL_new(tls);
    if (!transport->tls || SSL_set_fd(transport->tls, fd) != 1)
        memory_exhausted();
    SSL_set_accept_state(transport->tls);
}

void transport_end_writing(Transport *transport) {
    if (transport->tls && SSL_is_init_finished(transport->tls))
        SSL_shutdown(transport->tls);
    SSL_free(transport->tls);
    transport->tls = NULL;
    shutdown(transport->fd, SHUT_WR);
}

void transport_close(Transport *transport) {
    SSL_free(transport->tls);
    close(transport->fd);
}

static int64_t socket_result(ssize_t result, int wish) {
    return result > 0                                          ? result
           : result < 0 && (errno == EAGAIN || errno == EINTR) ? wish
                                                               : TRANSPORT_CLOSED;
}

static int64_t tls_result(const Transport *transport, int result) {
    if (result > 0)
        return result;
    int cause = SSL_get_error(transport->tls, result);
    return cause == SSL_ERROR_WANT_READ    ? TRANSPORT_WANTS_READ
           : cause == SSL_ERROR_WANT_WRITE ? TRANSPORT_WANTS_WRITE
                                           : TRANSPORT_CLOSED;
}

int64_t transport_read(Transport *transport, void *data, size_t size) {
    if (!transport->tls)
        return socket_result(recv(transport->fd, data, size, 0), TRANSPORT_WANTS_READ);
    ERR_clear_error();
    return tls_result(transport, SSL_read(transport->tls, data, (int)size));
}

bool transport_has_input(const Transport *transport) {
    return transport->tls && SSL_has_pending(transport->tls);
}

bool transport_is_shaking_hands(const Transport *transport) {
    return transport->tls && !SSL_is_init_finished(transport->tls);
}

int64_t transport_write(Transport *transport, Str first, Str second, bool more) {
    if (transport->tls) {
        ERR_clear_error();
        return tls_result(transport, SSL_write(transport->tls, first.data, (int)first.size));
    }
    struct iovec parts[] = {{(void *)first.data, first.size}, {(void *)second.data, second.size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};
    return socket_result(os_send(transport->fd, &message, more), TRANSPORT_WANTS_WRITE);
}

bool transport_can_send_file(const Transport *transport) {
    return !transport->tls;
}

int64_t transport_send_file(Transport *transport, int fd, uint64_t offset, size_t size) {
    return socket_result(os_send_file(transport->fd, fd, offset, size), TRANSPORT_WANTS_WRITE);
}
