// Listening sockets.
#ifndef BZWHY_SERVE_LISTEN_H
#define BZWHY_SERVE_LISTEN_H

#include <sys/types.h>
#include <sys/un.h>
#include <uv.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/vec.h"

#define STORE_SOCKET "socket"
#define STORE_ADDRESS "address"

typedef struct {
    int fd;
    char *path; // of a Unix socket
    ino_t inode;
    char address[300]; // HOST:PORT by which a client reaches a TCP socket
    bool is_private;   // the store's own
    uv_poll_t poll;
} Listener;

typedef VEC(Listener) Listeners;

// Whether only this machine can reach `where`, which is HOST:PORT or unix:PATH.
bool listen_is_local(const char *where, bool *local, Error *error);

// `shared` lets other users connect to a Unix socket.
bool listen_open(Listener *listener, const char *where, bool any_port, bool shared, Error *error);
void listen_close(Listener *listener);

// Calls bind or connect for a Unix socket, even one whose path is too long for an address.
int listen_reach_unix(int fd, const char *path, bool binds);

#endif
