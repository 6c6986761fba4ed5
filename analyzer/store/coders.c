#include "coders.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "bzwhy/base/memory.h"

enum {
    LEVEL = 1,
    WINDOW_LOG = 23, // RFC 9659 limits the window of the HTTP coding to 8 MB
    SPARES = 4,
    LARGEST_SPARE = 2 << 20, // above what LEVEL needs
};

typedef _Atomic(void *) Spares[SPARES];

static Spares compressors, decompressors;

static void *take(Spares spares) {
    void *context = NULL;
    for (size_t i = 0; i < SPARES && !context; i++)
        context = atomic_exchange(&spares[i], NULL);
    return context;
}

static bool keep(Spares spares, void *context, size_t size) {
    for (size_t i = 0; i < SPARES && size <= LARGEST_SPARE; i++) {
        void *vacant = NULL;
        if (atomic_compare_exchange_strong(&spares[i], &vacant, context))
            return true;
    }
    return false;
}

ZSTD_CCtx *coders_take_compressor(void) {
    ZSTD_CCtx *compressor = take(compressors);
    if (!compressor && !(compressor = ZSTD_createCCtx()))
        memory_exhausted();
    ZSTD_CCtx_reset(compressor, ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, LEVEL);
    return compressor;
}

ZSTD_DCtx *coders_take_decompressor(void) {
    ZSTD_DCtx *decompressor = take(decompressors);
    if (!decompressor && !(decompressor = ZSTD_createDCtx()))
        memory_exhausted();
    ZSTD_DCtx_reset(decompressor, ZSTD_reset_session_only);
    ZSTD_DCtx_setParameter(decompressor, ZSTD_d_windowLogMax, WINDOW_LOG);
    return decompressor;
}

void coders_return_compressor(ZSTD_CCtx *compressor) {
    if (compressor && !keep(compressors, compressor, ZSTD_sizeof_CCtx(compressor)))
        ZSTD_freeCCtx(compressor);
}

void coders_return_decompressor(ZSTD_DCtx *decompressor) {
    if (decompressor && !keep(decompressors, decompressor, ZSTD_sizeof_DCtx(decompressor)))
        ZSTD_freeDCtx(decompressor);
}
