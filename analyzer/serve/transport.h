// A non-blocking socket, with or without TLS.
#ifndef BZWHY_SERVE_TRANSPORT_H
#define BZWHY_SERVE_TRANSPORT_H

#include <openssl/ssl.h>
#include <stdint.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/str.h"

typedef struct {
    int fd;
    SSL *tls;
} Transport;

// Calls return a count of bytes, or one of these. TLS may need to write in order to read.
enum { TRANSPORT_CLOSED = -1, TRANSPORT_WANTS_READ = -2, TRANSPORT_WANTS_WRITE = -3 };

SSL_CTX *transport_tls_open(const char *certificate, const char *key, Error *error);

// Takes over `fd`. `tls` may be NULL.
void transport_open(Transport *transport, int fd, SSL_CTX *tls);
void transport_close(Transport *transport);
void transport_end_writing(Transport *transport);

int64_t transport_read(Transport *transport, void *data, size_t size);
// Whether there is input that polling the socket would not show.
bool transport_has_input(const Transport *transport);
bool transport_is_shaking_hands(const Transport *transport);

// With TLS, `second` must be empty. `more` says that a file follows at once.
int64_t transport_write(Transport *transport, Str first, Str second, bool more);

bool transport_can_send_file(const Transport *transport);
int64_t transport_send_file(Transport *transport, int fd, uint64_t offset, size_t size);

#endif
