// Reads a file, pipe or buffer from front to back, undoing zstd or gzip where the first bytes
// show it. It holds only the window being parsed, so input of any length takes constant memory.
#ifndef BZWHY_READ_STREAM_H
#define BZWHY_READ_STREAM_H

#include <stdatomic.h>
#include <stdint.h>

#include "bzwhy/base/error.h"
#include "bzwhy/base/str.h"

enum {
    // One record or JSON object. The largest real ones, links and tests, take tens of MB.
    STREAM_RECORD_LIMIT = 512 << 20,
    // Readable bytes after the window, for parsers that load whole words.
    STREAM_PADDING = 64,
};

// Some editors put it at the start of a text file.
#define UTF8_BOM "\xef\xbb\xbf"

typedef struct Stream Stream;

// Bytes of the underlying files read so far and in all, for another thread to display.
typedef struct {
    _Atomic uint64_t done, total;
} Progress;

typedef enum {
    STREAM_OK,
    STREAM_END,
    STREAM_TRUNCATED, // the input ends inside a record or a compressed frame
    STREAM_FAILED,    // unreadable, corrupt or past a limit; see stream_error
} StreamStatus;

// The path "-" is standard input. `progress` may be NULL.
Stream *stream_open(const char *path, Progress *progress, Error *error);
Stream *stream_open_bytes(Str bytes);
void stream_close(Stream *stream);

// The unread bytes at hand: at least `wanted`, unless the input stops first. Valid until the next
// peek or record.
Str stream_peek(Stream *stream, size_t wanted);
void stream_skip(Stream *stream, size_t size);

// Peeks up to the end of the line that goes on at `from`, which is a LF, a CRLF or a CR and is
// included. False if the input stops first, or `limit` is passed; then `*text` is all there is.
bool stream_peek_line(Stream *stream, size_t from, size_t limit, Str *text);

// Takes the next record that is prefixed by its length as a varint.
StreamStatus stream_record(Stream *stream, Str *record);

// Why a peek came up short: STREAM_END, STREAM_TRUNCATED or STREAM_FAILED.
StreamStatus stream_status(const Stream *stream);
const Error *stream_error(const Stream *stream);

// Bytes taken so far, after decompression.
uint64_t stream_offset(const Stream *stream);

#endif
