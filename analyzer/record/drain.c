#include "drain.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zstd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/os.h"
#include "process.h"

enum { BLOCK_SIZE = 128 << 10 };

// An empty block ends the frame.
static bool compress_block(ZSTD_CCtx *zstd, Str block, char *scratch, int fd) {
    ZSTD_inBuffer in = {block.data, block.size, 0};
    for (size_t pending = 1; block.size ? in.pos < in.size : pending;) {
        ZSTD_outBuffer out = {scratch, BLOCK_SIZE, 0};
        pending = ZSTD_compressStream2(zstd, &out, &in, block.size ? ZSTD_e_continue : ZSTD_e_end);
        if (ZSTD_isError(pending) || !files_write_all(fd, scratch, out.pos))
            return false;
    }
    return true;
}

bool drain_store(int fd, const char *path) {
    int out = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    char *buffer = memory_resize(NULL, 2, BLOCK_SIZE);
    bool ok = out >= 0 && zstd;
    bool compressed = false;
    for (ssize_t size = 1, blocks = 0; size > 0; blocks = 1) {
        size = read(fd, buffer, BLOCK_SIZE);
        Str block = {buffer, size > 0 ? (size_t)size : 0};
        compressed |= blocks == 0 && str_starts(block, "\x28\xb5\x2f\xfd");
        ok = ok && size >= 0 &&
             (compressed ? files_write_all(out, block.data, block.size)
                         : compress_block(zstd, block, buffer + BLOCK_SIZE, out));
        // The build needs the room more than we do.
        if (!ok && out >= 0) {
            unlink(path);
            close(out);
            out = -1;
        }
    }
    if (out >= 0)
        close(out);
    free(buffer);
    ZSTD_freeCCtx(zstd);
    return ok;
}

// What follows a killed drain's part of the log is of no use.
static DrainResult drain_pipe(const Drain *drain, bool is_successor) {
    struct pollfd events[] = {{drain->pipe, POLLIN, 0}, {drain->far_end, POLLIN, 0}};
    poll(events, COUNT_OF(events), -1);
    // From here on, a writer that comes late makes an ordinary file, and cannot block.
    unlink(drain->offered);
    fcntl(drain->pipe, F_SETFL, 0);
    bool opened = events[0].revents != 0;
    bool stored = drain_store(drain->pipe, drain->kept);
    if (!opened || is_successor)
        unlink(drain->kept);
    if (is_successor)
        return DRAIN_LOST;
    return !opened ? DRAIN_UNUSED : (stored ? DRAIN_STORED : DRAIN_NO_ROOM);
}

// The lease speaks by SIGIO, so the channel is made to do the same.
static DrainResult serve_private_log(PrivateLog *log, int channel) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGIO);
    if (log->lease >= 0) {
        fcntl(channel, F_SETOWN, getpid());
        fcntl(channel, F_SETFL, O_ASYNC);
    }
    struct pollfd end = {channel, POLLIN, 0};
    for (int number; private_log_serve(log), poll(&end, 1, log->lease < 0 ? -1 : 0) == 0;)
        sigwait(&signals, &number);
    private_log_close(log);
    return log->was_opened ? DRAIN_STORED : DRAIN_UNUSED;
}

static bool start_process(Drain *drain, Error *error) {
    PrivateLog log = {.lease = -1};
    if (drain->pipe < 0 && !private_log_open(&log, drain->offered, drain->kept, error))
        return false;
    drain->is_private = drain->pipe >= 0 || log.lease >= 0;
    bool is_successor = drain->process != 0;
    drain->process = process_fork_blocked();
    if (drain->process == 0) {
        setsid();
        process_keep_only((int[]){drain->pipe, drain->far_end, log.lease}, 3);
        DrainResult result = drain->pipe >= 0 ? drain_pipe(drain, is_successor)
                                              : serve_private_log(&log, drain->far_end);
        send(drain->far_end, &(char){(char)result}, 1, MSG_NOSIGNAL);
        _exit(0);
    }
    bool ok = drain->process > 0 || error_errno(error, "cannot start a process");
    if (log.lease >= 0) {
        fcntl(log.lease, F_SETOWN, drain->process);
        close(log.lease);
    }
    return ok;
}

bool drain_start(Drain *drain, bool compact, const char *offered, const char *kept, Error *error) {
    *drain = NO_DRAIN;
    int ends[2];
    if (!os_socket_pair(ends))
        return error_errno(error, "cannot set up %s", offered);
    *drain = (Drain){offered, kept, .channel = ends[0], .far_end = ends[1], .pipe = -1};
    if (!compact && mkfifo(offered, 0600) == 0)
        drain->pipe = open(offered, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool ok = compact || drain->pipe >= 0 ? start_process(drain, error)
                                          : error_errno(error, "cannot set up %s", offered);
    if (!ok)
        unlink(offered);
    return ok;
}

static void close_if_open(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void drain_disown(Drain *drain) {
    close_if_open(&drain->far_end);
    close_if_open(&drain->pipe);
}

void drain_close(Drain *drain) {
    drain_disown(drain);
    close_if_open(&drain->channel);
}

void drain_revive(Drain *drain) {
    int status = 0;
    Error ignored;
    if (drain->far_end >= 0 && waitpid(drain->process, &status, WNOHANG) > 0 &&
        !(WIFSIGNALED(status) && start_process(drain, &ignored)))
        drain_disown(drain);
}

DrainResult drain_finish(Drain *drain) {
    char result = DRAIN_LOST;
    drain_disown(drain);
    shutdown(drain->channel, SHUT_WR);
    recv(drain->channel, &result, 1, MSG_PEEK);
    return (DrainResult)result;
}

const char *drain_loss(DrainResult result) {
    if (result == DRAIN_LOST)
        return "the process that stored its log was killed";
    return result == DRAIN_NO_ROOM ? "there was no room for its log" : NULL;
}
