// The only calls that depend on the system. base/os_linux.c has Linux's own, and base/os_posix.c
// does the same with POSIX alone, or says that it cannot. The build picks one; BZWHY_PORTABLE picks
// the second on Linux too, so that the tests can cover it.
//
// Descriptors are close-on-exec. Failure is -1 or false, with errno set.
#ifndef BZWHY_BASE_OS_H
#define BZWHY_BASE_OS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/types.h>

// Memory. Both are hints.

void os_prefer_huge_pages(void *block, size_t size);
// Has malloc reuse freed blocks below `size` bytes, and give larger ones back to the system.
void os_reuse_blocks_below(int size);

// Files.

// Makes a file's contents outlast a power cut.
bool os_sync_data(int fd);
// Whether reading at `offset` could wait for the disk.
bool os_file_is_cold(int fd, uint64_t offset);
// pread, except that where the system can tell that it would wait for the disk, it reads less, or
// fails with EAGAIN.
ssize_t os_read_cached(int fd, void *data, size_t size, uint64_t offset);
// Holds up whoever opens this file for writing, until `fd` is closed, and sends SIGIO meanwhile.
// `fd` must be read-only.
bool os_lease_take(int fd);
bool os_lease_is_wanted(int fd);
// A short path to an open directory.
bool os_directory_alias(int directory, char alias[static 32]);
// Names this boot of the machine, padded with zeros. Empty where the system cannot say.
void os_boot_id(char id[static 40]);

// Pipes and stream sockets.

bool os_pipe(int ends[static 2]);
bool os_socket_pair(int ends[static 2]);
int os_socket(int family);
// The new socket does not block.
int os_accept(int listener, struct sockaddr *peer, socklen_t *size);
// With `more`, a part-filled packet may wait for the next send.
ssize_t os_send(int socket, const struct msghdr *message, bool more);
ssize_t os_send_file(int socket, int file, uint64_t offset, size_t size);

// Processes.

// NOLINTNEXTLINE(readability-redundant-declaration): POSIX has no header for it
extern char **environ;

// That this process may run on.
size_t os_count_cores(void);
void os_close_from(int lowest);
// Where possible, has this process killed when its parent is.
void os_follow_parent(pid_t parent);
// A descriptor that becomes readable when a file in `directory` has been written and closed.
int os_watch_directory(const char *directory);
// Once that is readable: whether the file was `name`.
bool os_watch_saw(int watch, const char *name);

#endif
