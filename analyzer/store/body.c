// Reading a body in pieces, compressing or decompressing it on the way.
#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "coders.h"
#include "internal.h"

enum { INPUT_SIZE = 128 << 10 };

struct StoreReader {
    const StoreBody *body;
    uint64_t taken; // of the stored bytes
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    char *window;
    ZSTD_inBuffer input;
    bool ended;
};

bool store_body_detach(Store *store, StoreBody *body) {
    if (body->fd < 0)
        body->fd = packs_open(&store->packs, body->file);
    body->data = NULL;
    return body->fd >= 0;
}

void store_body_close(StoreBody *body) {
    if (body->fd >= 0)
        close(body->fd);
    body->fd = -1;
}

StoreReader *store_reader_open(const StoreBody *body, bool as_zstd) {
    StoreReader *reader = memory_alloc(1, sizeof *reader);
    reader->body = body;
    if (as_zstd && !body->zstd) {
        reader->compressor = coders_take_compressor();
        ZSTD_CCtx_setPledgedSrcSize(reader->compressor, body->size);
    } else if (!as_zstd && body->zstd) {
        reader->decompressor = coders_take_decompressor();
    }
    return reader;
}

void store_reader_close(StoreReader *reader) {
    if (!reader)
        return;
    coders_return_compressor(reader->compressor);
    coders_return_decompressor(reader->decompressor);
    free(reader->window);
    free(reader);
}

static bool read_stored(StoreReader *reader, void *buffer, size_t *size) {
    const StoreBody *body = reader->body;
    uint64_t at = reader->taken, left = body->stored_size - at;
    *size = left < *size ? (size_t)left : *size;
    reader->taken += *size;
    if (!body->data)
        return read_at(body->fd, buffer, *size, body->offset + at) == (int64_t)*size;
    memcpy(buffer, body->data + at, *size);
    return true;
}

static bool refill(StoreReader *reader) {
    const StoreBody *body = reader->body;
    if (body->data) {
        reader->input = (ZSTD_inBuffer){body->data, (size_t)body->stored_size, 0};
        reader->taken = body->stored_size;
        return true;
    }
    if (!reader->window)
        reader->window = memory_resize(NULL, INPUT_SIZE, 1);
    reader->input = (ZSTD_inBuffer){reader->window, INPUT_SIZE, 0};
    return read_stored(reader, reader->window, &reader->input.size);
}

bool store_reader_read(StoreReader *reader, void *buffer, size_t *size) {
    if (!reader->compressor && !reader->decompressor)
        return read_stored(reader, buffer, size);
    ZSTD_inBuffer *input = &reader->input;
    ZSTD_outBuffer output = {buffer, *size, 0};
    uint64_t total = reader->body->stored_size;
    while (!reader->ended && output.pos < output.size) {
        if (input->pos == input->size && reader->taken < total && !refill(reader))
            return false;
        bool last = reader->taken == total;
        size_t left = reader->compressor
                          ? ZSTD_compressStream2(reader->compressor, &output, input,
                                                 last ? ZSTD_e_end : ZSTD_e_continue)
                          : ZSTD_decompressStream(reader->decompressor, &output, input);
        bool drained = last && input->pos == input->size;
        if (ZSTD_isError(left) || (drained && left > 0 && output.pos < output.size))
            return false;
        reader->ended = drained && left == 0;
    }
    *size = output.pos;
    return true;
}

bool body_load(const StoreBody *body, size_t limit, Text *bytes) {
    size_t wanted = body->size < limit ? (size_t)body->size : limit, size = wanted;
    text_reserve(bytes, size);
    StoreReader *reader = store_reader_open(body, false);
    bool ok = store_reader_read(reader, bytes->data + bytes->size, &size) && size == wanted;
    store_reader_close(reader);
    text_truncate(bytes, bytes->size + (ok ? size : 0));
    return ok;
}
