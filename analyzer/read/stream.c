#include "bzwhy/read/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/base/units.h"

enum {
    CHUNK = 256 << 10, // stays in the processor's cache between being filled and being parsed
    MOST_LAYERS = 3,   // a compact log is zstd already, and may be compressed again for sending
    LONGEST_VARINT = 10,
    // JSON logs, the most repetitive real input, compress about 800-fold.
    BOMB_RATIO = 10000,
    BOMB_SIZE = 32 << 20,
};

// A decompressing stream reads from an inner one.
struct Stream {
    // Produces up to `room` bytes, and sets `status` once there will be no more.
    size_t (*fill)(Stream *stream, char *into, size_t room);
    char *buffer;
    size_t start, end, capacity;
    uint64_t offset;
    StreamStatus status;
    Error error;

    int fd;
    Progress *progress;
    Str bytes;
    Stream *inner;
    ZSTD_DCtx *zstd;
    z_stream gzip;
    bool inside_frame;
};

static size_t fail(Stream *stream, const char *what, const char *why) {
    stream->status = STREAM_FAILED;
    error_set(&stream->error, "%s: %s", what, why);
    return 0;
}

static size_t fill_from_file(Stream *stream, char *into, size_t room) {
    ssize_t got = read(stream->fd, into, room);
    if (got < 0)
        return errno == EINTR ? 0 : fail(stream, "cannot read it", strerror(errno));
    if (got == 0)
        stream->status = STREAM_END;
    if (stream->progress)
        stream->progress->done += got;
    return got;
}

static size_t fill_from_bytes(Stream *stream, char *into, size_t room) {
    size_t size = stream->bytes.size < room ? stream->bytes.size : room;
    if (size == 0) {
        stream->status = STREAM_END;
        return 0;
    }
    memcpy(into, stream->bytes.data, size);
    stream->bytes = str_from(stream->bytes, size);
    return size;
}

// Called when a decompressor neither got input nor produced output.
static size_t finish_with_inner(Stream *stream) {
    bool cut = stream->inner->status == STREAM_END && stream->inside_frame;
    stream->status = cut ? STREAM_TRUNCATED : stream->inner->status;
    stream->error = stream->inner->error;
    return 0;
}

static size_t fill_from_zstd(Stream *stream, char *into, size_t room) {
    Str input = stream_peek(stream->inner, 1);
    ZSTD_inBuffer in = {input.data, input.size, 0};
    ZSTD_outBuffer out = {into, room, 0};
    size_t hint = ZSTD_decompressStream(stream->zstd, &out, &in);
    if (ZSTD_isError(hint))
        return fail(stream, "corrupt zstd data", ZSTD_getErrorName(hint));
    if (in.size == 0 && out.pos == 0)
        return finish_with_inner(stream);
    stream_skip(stream->inner, in.pos);
    stream->inside_frame = hint != 0;
    return out.pos;
}

static size_t fill_from_gzip(Stream *stream, char *into, size_t room) {
    Str input = stream_peek(stream->inner, 1);
    z_stream *gzip = &stream->gzip;
    gzip->next_in = (const Bytef *)input.data;
    gzip->avail_in = (uInt)input.size;
    gzip->next_out = (Bytef *)into;
    gzip->avail_out = (uInt)room;
    int result = inflate(gzip, Z_NO_FLUSH);
    if (result == Z_BUF_ERROR)
        return finish_with_inner(stream);
    if (result != Z_OK && result != Z_STREAM_END)
        return fail(stream, "corrupt gzip data", gzip->msg ? gzip->msg : zError(result));
    stream_skip(stream->inner, input.size - gzip->avail_in);
    stream->inside_frame = result != Z_STREAM_END;
    if (result == Z_STREAM_END)
        inflateReset(gzip);
    return room - gzip->avail_out;
}

static Stream *stream_new(size_t (*fill)(Stream *, char *, size_t), Stream *inner) {
    Stream *stream = memory_alloc(1, sizeof *stream);
    stream->fill = fill;
    stream->inner = inner;
    stream->fd = -1;
    stream->buffer = memory_alloc(STREAM_PADDING, 1);
    return stream;
}

static Stream *decompress(Stream *stream) {
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        Str start = stream_peek(stream, 4);
        // The second is the skippable frame that pzstd puts first.
        if (str_starts(start, "\x28\xb5\x2f\xfd") || str_starts(start, "\x50\x2a\x4d\x18")) {
            stream = stream_new(fill_from_zstd, stream);
            if (!(stream->zstd = ZSTD_createDCtx()))
                memory_exhausted();
        } else if (str_starts(start, "\x1f\x8b\x08")) {
            stream = stream_new(fill_from_gzip, stream);
            if (inflateInit2(&stream->gzip, 16 + MAX_WBITS) != Z_OK)
                memory_exhausted();
        }
    }
    return stream;
}

Stream *stream_open(const char *path, Progress *progress, Error *error) {
    int fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_errno(error, "cannot open it");
        return NULL;
    }
    struct stat status;
    if (progress && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        progress->total += status.st_size;
    Stream *stream = stream_new(fill_from_file, NULL);
    stream->fd = fd;
    stream->progress = progress;
    return decompress(stream);
}

Stream *stream_open_bytes(Str bytes) {
    Stream *stream = stream_new(fill_from_bytes, NULL);
    stream->bytes = bytes;
    return decompress(stream);
}

void stream_close(Stream *stream) {
    while (stream) {
        Stream *inner = stream->inner;
        if (stream->fd >= 0)
            close(stream->fd);
        if (stream->fill == fill_from_gzip)
            inflateEnd(&stream->gzip);
        ZSTD_freeDCtx(stream->zstd);
        free(stream->buffer);
        free(stream);
        stream = inner;
    }
}

static bool is_bomb(const Stream *stream) {
    const Stream *source = stream;
    while (source->inner)
        source = source->inner;
    uint64_t produced = stream->offset + (stream->end - stream->start);
    return source != stream && produced > BOMB_SIZE && produced / BOMB_RATIO > source->offset;
}

// The buffer grows with what really arrives, never with a length that the input merely claims.
static void refill(Stream *stream) {
    if (stream->start > 0) {
        memmove(stream->buffer, stream->buffer + stream->start, stream->end - stream->start);
        stream->end -= stream->start;
        stream->start = 0;
    }
    if (stream->capacity - stream->end < CHUNK) {
        stream->capacity += stream->capacity / 2 + CHUNK;
        stream->buffer = memory_resize(stream->buffer, stream->capacity + STREAM_PADDING, 1);
    }
    stream->end += stream->fill(stream, stream->buffer + stream->end, CHUNK);
    memset(stream->buffer + stream->end, 0, STREAM_PADDING);
    if (is_bomb(stream))
        fail(stream, "refused", "it expands more than 10,000-fold, which no real log does");
}

Str stream_peek(Stream *stream, size_t wanted) {
    while (stream->end - stream->start < wanted && stream->status == STREAM_OK)
        refill(stream);
    return (Str){stream->buffer + stream->start, stream->end - stream->start};
}

void stream_skip(Stream *stream, size_t size) {
    stream->start += size;
    stream->offset += size;
}

bool stream_peek_line(Stream *stream, size_t from, size_t limit, Str *text) {
    // The padding after the window stops strcspn, as a NUL inside it does.
    for (size_t at = from; (*text = stream_peek(stream, at + 2)).size > at && at <= limit;) {
        size_t length = strcspn(text->data + at, "\r\n");
        if (length == 0 && text->data[at] != '\0') {
            text->size = at + (str_starts(str_from(*text, at), "\r\n") ? 2 : 1);
            return true;
        }
        at += length ? length : 1;
    }
    return false;
}

static StreamStatus cut_short(const Stream *stream) {
    return stream->status == STREAM_FAILED ? STREAM_FAILED : STREAM_TRUNCATED;
}

StreamStatus stream_record(Stream *stream, Str *record) {
    Str window = stream_peek(stream, LONGEST_VARINT);
    if (window.size == 0)
        return stream->status;
    Str rest = window;
    uint64_t claimed;
    bool whole = proto_take_varint(&rest, &claimed);
    if (!whole && window.size < LONGEST_VARINT)
        return cut_short(stream);
    if (!whole || claimed > STREAM_RECORD_LIMIT) {
        stream->status = STREAM_FAILED;
        error_set(&stream->error, "corrupt, or a record is larger than the limit of %s",
                  units_bytes(STREAM_RECORD_LIMIT).text);
        return STREAM_FAILED;
    }
    size_t prefix = window.size - rest.size, size = (size_t)claimed;
    window = stream_peek(stream, prefix + size);
    if (window.size < prefix + size)
        return cut_short(stream);
    *record = (Str){window.data + prefix, size};
    stream_skip(stream, prefix + size);
    return STREAM_OK;
}

StreamStatus stream_status(const Stream *stream) {
    return stream->status;
}

const Error *stream_error(const Stream *stream) {
    return &stream->error;
}

uint64_t stream_offset(const Stream *stream) {
    return stream->offset;
}
