#include "listen.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "bzwhy/base/str.h"

enum { BACKLOG = 4096 };

static int reach(int fd, const char *folder, const char *name, bool binds) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int size = snprintf(address.sun_path, sizeof address.sun_path, "%s%s", folder, name);
    errno = ENAMETOOLONG;
    if (size >= (int)sizeof address.sun_path)
        return -1;
    return binds ? bind(fd, (const struct sockaddr *)&address, sizeof address)
                 : connect(fd, (const struct sockaddr *)&address, sizeof address);
}

int listen_reach_unix(int fd, const char *path, bool binds) {
    int result = reach(fd, "", path, binds);
    const char *name = strrchr(path, '/');
    if (result == 0 || errno != ENAMETOOLONG || !name)
        return result;
    char *parent = memory_strdup(path), alias[32];
    parent[name - path] = '\0';
    int folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(parent);
    if (folder < 0)
        return -1;
    result = os_directory_alias(folder, alias) ? reach(fd, alias, name, binds) : -1;
    close(folder);
    return result;
}

// A socket that nobody answers was left by a crash. Anything else at the path is somebody's.
static void remove_if_stale(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode))
        return;
    int probe = os_socket(AF_UNIX);
    fcntl(probe, F_SETFL, O_NONBLOCK);
    if (listen_reach_unix(probe, path, false) != 0 && errno == ECONNREFUSED)
        unlink(path);
    close(probe);
}

static ino_t inode_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

static bool open_unix(Listener *listener, const char *path, bool shared, Error *error) {
    remove_if_stale(path);
    listener->fd = os_socket(AF_UNIX);
    if (listener->fd < 0 || listen_reach_unix(listener->fd, path, true) != 0)
        return error_errno(error, "cannot listen on %s", path);
    listener->path = realpath(path, NULL);
    listener->inode = inode_of(path);
    return (listener->path && chmod(path, shared ? 0666 : 0600) == 0 &&
            listen(listener->fd, BACKLOG) == 0) ||
           error_errno(error, "cannot listen on %s", path);
}

static struct addrinfo *resolve(const char *where, Error *error) {
    const char *colon = strrchr(where, ':');
    const char *port = colon ? colon + 1 : "";
    Str name = {where, colon ? (size_t)(colon - where) : 0};
    if (str_ends(name, "]") && str_skip(&name, "["))
        name.size--;
    char host[256];
    if (!str_is_number(str(port)) || strtol(port, NULL, 10) > UINT16_MAX ||
        snprintf(host, sizeof host, "%.*s", STR_ARG(name)) >= (int)sizeof host) {
        error_set(error, "\"%s\" is neither HOST:PORT nor unix:PATH", where);
        return NULL;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE}, *found = NULL;
    int status = getaddrinfo(host[0] ? host : NULL, port, &hints, &found);
    if (status != 0)
        error_set(error, "cannot listen on %s: %s", where, gai_strerror(status));
    return status == 0 ? found : NULL;
}

// Java tries a name's IPv4 address first, so that is the one to listen on.
static const struct addrinfo *choose(const struct addrinfo *found) {
    for (const struct addrinfo *each = found; each; each = each->ai_next)
        if (each->ai_family == AF_INET)
            return each;
    return found;
}

static const char *unix_path(const char *where) {
    Str path = str(where);
    return str_skip(&path, "unix://") || str_skip(&path, "unix:") ? path.data : NULL;
}

bool listen_is_local(const char *where, bool *local, Error *error) {
    *local = true;
    if (unix_path(where))
        return true;
    struct addrinfo *found = resolve(where, error);
    if (!found)
        return false;
    const void *address = choose(found)->ai_addr;
    *local = choose(found)->ai_family == AF_INET
                 ? ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127
                 : IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    freeaddrinfo(found);
    return true;
}

// The port is at the same offset in both families.
static in_port_t *port_of(struct sockaddr_storage *address) {
    return &((struct sockaddr_in *)address)->sin_port;
}

static void describe(Listener *listener, const char *where, in_port_t port) {
    Str host = {where, (size_t)(strrchr(where, ':') - where)};
    char name[256] = "localhost";
    if (host.size == 0 || str_is_one_of(host, "0.0.0.0 [::]")) {
        gethostname(name, sizeof name - 1);
        host = str(name);
    }
    snprintf(listener->address, sizeof listener->address, "%.*s:%d", STR_ARG(host), ntohs(port));
}

static bool open_tcp(Listener *listener, const char *where, bool any_port, Error *error) {
    struct addrinfo *found = resolve(where, error);
    if (!found)
        return false;
    struct sockaddr_storage address = {0};
    socklen_t size = choose(found)->ai_addrlen;
    memcpy(&address, choose(found)->ai_addr, size);
    freeaddrinfo(found);
    int on = 1, fd = listener->fd = os_socket(address.ss_family);
    bool ok = fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
              bind(fd, (struct sockaddr *)&address, size) == 0;
    if (!ok && errno == EADDRINUSE && any_port) {
        *port_of(&address) = 0;
        ok = bind(fd, (struct sockaddr *)&address, size) == 0;
    }
    if (!ok || listen(fd, BACKLOG) != 0 || getsockname(fd, (struct sockaddr *)&address, &size) != 0)
        return errno == EADDRINUSE
                   ? error_set(error, "%s is in use; choose another address with --listen", where)
                   : error_errno(error, "cannot listen on %s", where);
    describe(listener, where, *port_of(&address));
    return true;
}

bool listen_open(Listener *listener, const char *where, bool any_port, bool shared, Error *error) {
    *listener = (Listener){.fd = -1};
    const char *path = unix_path(where);
    bool ok = path ? open_unix(listener, path, shared, error)
                   : open_tcp(listener, where, any_port, error);
    if (!ok)
        listen_close(listener);
    return ok;
}

void listen_close(Listener *listener) {
    // If the store was deleted, another server may have made it again.
    if (listener->path && inode_of(listener->path) == listener->inode)
        unlink(listener->path);
    if (listener->fd >= 0)
        close(listener->fd);
    free(listener->path);
    listener->path = NULL;
    listener->fd = -1;
}
