// The gate is a plain file under a lease (fcntl(2)): the kernel holds up any open until the relay
// lets go, and /proc/locks tells who waits. Unlike a FIFO or a socket, it holds up nobody once the
// relay is dead.
//
// A waiting reader has already found its inode. So a thread puts a fresh file in its place at once,
// and the old one can be filled, at leisure, with what suits that reader alone.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "relay.h"

static _Atomic(const char *) standing_contents;
static int leased_file;
static int opened_files[2]; // a pipe of descriptors

static int put_in_place(void) {
    static const char fresh[] = GATE_PATH ".new";
    const char *contents = standing_contents;
    unlink(fresh);
    int file = open(fresh, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    if (file < 0)
        return -1;
    if (files_write_all(file, contents, strlen(contents)) &&
        fcntl(file, F_SETLEASE, F_WRLCK) == 0 && rename(fresh, GATE_PATH) == 0)
        return file;
    int cause = errno;
    close(file);
    errno = cause;
    return -1;
}

static void *keep_gate(void *signals) {
    for (;;) {
        if (leased_file >= 0 && fcntl(leased_file, F_GETLEASE) == F_WRLCK) {
            sigwaitinfo(signals, NULL);
            continue;
        }
        int opened = leased_file;
        leased_file = put_in_place();
        if (opened >= 0 && leased_file >= 0)
            files_write_all(opened_files[1], &opened, sizeof opened);
        else if (opened >= 0)
            close(opened); // still in place, so it must keep the standing contents
        else if (leased_file < 0)
            sleep(1); // the disk is full
    }
    return NULL;
}

int gate_open(const char *standing, Error *error) {
    static sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGIO);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    standing_contents = standing;
    leased_file = put_in_place();
    pthread_t thread;
    if (leased_file >= 0 && pipe2(opened_files, O_CLOEXEC | O_NONBLOCK) == 0 &&
        (errno = pthread_create(&thread, NULL, keep_gate, &signals)) == 0)
        return opened_files[0];
    error_errno(error, "cannot take a file lease, which needs a Linux kernel with "
                       "fs.leases-enable=1 (gVisor has none)");
    return -1;
}

void gate_set_standing(const char *standing) {
    if (atomic_exchange(&standing_contents, standing) == standing)
        return;
    // Even a failed attempt to open the file has it replaced.
    int file = open(GATE_PATH, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0)
        close(file);
}

// A lease, and each reader that waits for it, is a line such as
//   3: LEASE  BREAKING  READ 7 00:2c:1096 0 EOF
//   3: -> LEASE  BREAKER   READ 81 <none>:0 0 EOF
static void find_readers(Str locks, const char *inode, Pids *readers) {
    for (bool ours = false; locks.size;) {
        Str line = str_cut(&locks, '\n');
        const char *waiter = memmem(line.data, line.size, "->", 2);
        int pid = 0;
        if (!waiter)
            ours = str_contains(line, "LEASE") && str_contains(line, inode);
        else if (ours && sscanf(waiter, "-> %*s %*s %*s %d", &pid) == 1)
            vec_push(readers, pid);
    }
}

int gate_take(Pids *readers) {
    int file;
    if (read(opened_files[0], &file, sizeof file) != sizeof file)
        return -1;
    // On an overlay, stat() may number the inode differently than the list of locks does.
    char path[64], inode[64] = " ";
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", file);
    Text info = {0}, locks = {0};
    Error ignored;
    const char *lease = files_read(path, 4096, &info, &ignored) ? strstr(info.data, "LEASE") : NULL;
    if (lease && sscanf(lease, "%*s %*s %*s %*s %60s", inode + 1) == 1 &&
        files_read("/proc/locks", 64 << 20, &locks, &ignored)) {
        inode[strlen(inode)] = ' ';
        find_readers(text_str(&locks), inode, readers);
    }
    text_close(&info);
    text_close(&locks);
    return file;
}

void gate_release(int file, const char *contents) {
    size_t size = contents ? strlen(contents) : 0;
    if (contents && pwrite(file, contents, size, 0) != (ssize_t)size)
        size = 0; // half a line could be fatal
    if (contents && ftruncate(file, (off_t)size) != 0)
        perror(GATE_PATH);
    close(file);
}
