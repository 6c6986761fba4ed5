#include "drain.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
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

// In a session of its own, since Bazel's server would hang on a pipe whose reader was killed along
// with the client.
static void drain(int reader, int channel, const char *pipe, const char *path) {
    setsid();
    process_keep_only((int[]){reader, channel}, 2);
    struct pollfd events[] = {{reader, POLLIN, 0}, {channel, POLLIN, 0}};
    poll(events, COUNT_OF(events), -1);
    // From here on, a writer that comes late makes an ordinary file, and cannot block.
    unlink(pipe);
    fcntl(reader, F_SETFL, 0);
    bool opened = events[0].revents != 0;
    if (!drain_store(reader, path))
        send(channel, "!", 1, MSG_NOSIGNAL);
    if (!opened)
        unlink(path);
}

int drain_start(const char *pipe, const char *path, Error *error) {
    int ends[2] = {-1, -1};
    int reader = mkfifo(pipe, 0600) == 0 ? open(pipe, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    bool ready = reader >= 0 && os_socket_pair(ends);
    int side = ready ? process_fork_orphan() : -1;
    if (side == 0) {
        drain(reader, ends[1], pipe, path);
        _exit(0);
    }
    if (side < 0) {
        error_errno(error, "cannot set up %s", pipe);
        unlink(pipe);
    }
    if (reader >= 0)
        close(reader);
    if (ready)
        close(ends[1]);
    if (ready && side < 0)
        close(ends[0]);
    return side < 0 ? -1 : ends[0];
}

bool drain_finish(int drain) {
    char failure;
    shutdown(drain, SHUT_WR);
    return read(drain, &failure, 1) == 0;
}
