#include "bzwhy/base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

void os_prefer_huge_pages(void *block, size_t size) {
    size_t lead = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - lead, size + lead, MADV_HUGEPAGE);
}

void os_reuse_blocks_below(int size) {
    mallopt(M_MMAP_THRESHOLD, size);
    mallopt(M_TRIM_THRESHOLD, 4 * size);
}

bool os_sync_data(int fd) {
    return fdatasync(fd) == 0;
}

bool os_file_is_cold(int fd, uint64_t offset) {
    char byte;
    return os_read_cached(fd, &byte, 1, offset) < 0 && errno == EAGAIN;
}

ssize_t os_read_cached(int fd, void *data, size_t size, uint64_t offset) {
    ssize_t got = preadv2(fd, &(struct iovec){data, size}, 1, (off_t)offset, RWF_NOWAIT);
    // Not every file system has the flag.
    return got < 0 && errno != EAGAIN ? pread(fd, data, size, (off_t)offset) : got;
}

bool os_lease_take(int fd) {
    return fcntl(fd, F_SETLEASE, F_RDLCK) == 0;
}

bool os_lease_is_wanted(int fd) {
    return fcntl(fd, F_GETLEASE) != F_RDLCK;
}

bool os_directory_alias(int directory, char alias[static 32]) {
    return snprintf(alias, 32, "/proc/self/fd/%d", directory) > 0;
}

void os_boot_id(char id[static 40]) {
    memset(id, 0, 40);
    int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    if (read(fd, id, 39) < 0)
        id[0] = '\0';
    close(fd);
}

bool os_pipe(int ends[static 2]) {
    return pipe2(ends, O_CLOEXEC) == 0;
}

bool os_socket_pair(int ends[static 2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

int os_socket(int family) {
    return socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int os_accept(int listener, struct sockaddr *peer, socklen_t *size) {
    return accept4(listener, peer, size, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

ssize_t os_send(int socket, const struct msghdr *message, bool more) {
    return sendmsg(socket, message, more ? MSG_MORE : 0);
}

ssize_t os_send_file(int socket, int file, uint64_t offset, size_t size) {
    return sendfile(socket, file, &(off_t){(off_t)offset}, size);
}

size_t os_count_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : CPU_SETSIZE;
}

void os_close_from(int lowest) {
    closefrom(lowest);
}

void os_follow_parent(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);
}

int os_watch_directory(const char *directory) {
    int watch = inotify_init1(IN_CLOEXEC);
    if (watch < 0 || inotify_add_watch(watch, directory, IN_CLOSE_WRITE) >= 0)
        return watch;
    close(watch);
    return -1;
}

bool os_watch_saw(int watch, const char *name) {
    _Alignas(struct inotify_event) char events[4096];
    ssize_t size = read(watch, events, sizeof events);
    for (ssize_t at = 0; at < size;) {
        const struct inotify_event *event = (const void *)(events + at);
        if (event->len && strcmp(event->name, name) == 0)
            return true;
        at += (ssize_t)(sizeof *event + event->len);
    }
    return false;
}
