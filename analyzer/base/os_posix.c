#include "bzwhy/base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

void os_prefer_huge_pages(void *block, size_t size) {
    (void)block, (void)size;
}

void os_reuse_blocks_below(int size) {
    (void)size;
}

bool os_sync_data(int fd) {
#ifdef F_FULLFSYNC
    // On macOS, fsync leaves the data in the drive's own cache.
    return fcntl(fd, F_FULLFSYNC) == 0;
#else
    return fsync(fd) == 0;
#endif
}

bool os_file_is_cold(int fd, uint64_t offset) {
    (void)fd, (void)offset;
    return true;
}

ssize_t os_read_cached(int fd, void *data, size_t size, uint64_t offset) {
    return pread(fd, data, size, (off_t)offset);
}

bool os_lease_take(int fd) {
    (void)fd;
    errno = ENOSYS;
    return false;
}

bool os_lease_is_wanted(int fd) {
    (void)fd;
    return false;
}

bool os_directory_alias(int directory, char alias[static 32]) {
    (void)directory;
    alias[0] = '\0';
    errno = ENAMETOOLONG;
    return false;
}

void os_boot_id(char id[static 40]) {
    memset(id, 0, 40);
}

static int close_on_exec(int fd) {
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

static bool close_both_on_exec(const int ends[static 2]) {
    return close_on_exec(ends[0]) >= 0 && close_on_exec(ends[1]) >= 0;
}

bool os_pipe(int ends[static 2]) {
    return pipe(ends) == 0 && close_both_on_exec(ends);
}

bool os_socket_pair(int ends[static 2]) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && close_both_on_exec(ends);
}

int os_socket(int family) {
    return close_on_exec(socket(family, SOCK_STREAM, 0));
}

int os_accept(int listener, struct sockaddr *peer, socklen_t *size) {
    int fd = close_on_exec(accept(listener, peer, size));
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_NONBLOCK);
    return fd;
}

ssize_t os_send(int socket, const struct msghdr *message, bool more) {
    (void)more;
    return sendmsg(socket, message, 0);
}

ssize_t os_send_file(int socket, int file, uint64_t offset, size_t size) {
    char window[64 << 10];
    ssize_t got = pread(file, window, size < sizeof window ? size : sizeof window, (off_t)offset);
    return got > 0 ? send(socket, window, (size_t)got, 0) : got;
}

size_t os_count_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (size_t)cores : 1;
}

void os_close_from(int lowest) {
    // The limit on descriptors may be millions, but new ones are handed out lowest first.
    enum { LIKELY_LIMIT = 4096 };
    for (int fd = lowest; fd < LIKELY_LIMIT; fd++)
        close(fd);
}

void os_follow_parent(pid_t parent) {
    (void)parent;
}

int os_watch_directory(const char *directory) {
    (void)directory;
    errno = ENOSYS;
    return -1;
}

bool os_watch_saw(int watch, const char *name) {
    (void)watch, (void)name;
    return false;
}
