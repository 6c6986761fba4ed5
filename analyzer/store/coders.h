// zstd's contexts, of which a few are kept for reuse. Making one asks the processor for its
// features, which in a virtual machine takes longer than coding a small entry.
#ifndef BZWHY_STORE_CODERS_H
#define BZWHY_STORE_CODERS_H

#include <zstd.h>

ZSTD_CCtx *coders_take_compressor(void);
ZSTD_DCtx *coders_take_decompressor(void);

// These accept NULL, and a context in the middle of a frame.
void coders_return_compressor(ZSTD_CCtx *compressor);
void coders_return_decompressor(ZSTD_DCtx *decompressor);

#endif
