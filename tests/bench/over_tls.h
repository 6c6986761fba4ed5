// Included ahead of the cache's load generator, this makes it speak TLS. Each of its threads has
// one connection.
#include <openssl/ssl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

enum { TLS_RECORD = 16 << 10 };

static _Thread_local SSL *tls;

static int tls_connect(int fd, const struct sockaddr *to, socklen_t size) {
    tls = SSL_new(SSL_CTX_new(TLS_client_method()));
    SSL_set_read_ahead(tls, 1);
    return connect(fd, to, size) != 0 || SSL_set_fd(tls, fd) != 1 || SSL_connect(tls) != 1;
}

// A head and a body. They share the first record, as they would share a packet.
static ssize_t tls_write(const struct iovec parts[static 2]) {
    char first[TLS_RECORD];
    size_t head = parts[0].iov_len, body = parts[1].iov_len;
    size_t shared = body < sizeof first - head ? body : sizeof first - head;
    memcpy(first, parts[0].iov_base, head);
    memcpy(first + head, parts[1].iov_base, shared);
    ssize_t sent = SSL_write(tls, first, (int)(head + shared));
    if (shared < body)
        sent += SSL_write(tls, (char *)parts[1].iov_base + shared, (int)(body - shared));
    return sent;
}

#define connect tls_connect
#define read(fd, data, size) SSL_read(tls, data, (int)(size))
#define writev(fd, parts, count) tls_write(parts)
