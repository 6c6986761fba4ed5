#include "bzwhy/base/packed.h"

#include <zstd.h>

#include "bzwhy/base/memory.h"

void packed_add(Text *packed, Str plain) {
    size_t bound = ZSTD_compressBound(plain.size);
    text_reserve(packed, bound);
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (!zstd)
        memory_exhausted();
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    size_t size = ZSTD_compress2(zstd, packed->data + packed->size, bound, plain.data, plain.size);
    // With room for the bound, only an allocation can fail.
    if (ZSTD_isError(size))
        memory_exhausted();
    text_truncate(packed, packed->size + size);
    ZSTD_freeCCtx(zstd);
}

bool packed_expand(Str packed, size_t limit, Text *plain) {
    // Its two error values are beyond any limit too.
    unsigned long long claimed = ZSTD_getFrameContentSize(packed.data, packed.size);
    if (claimed > limit)
        return false;
    size_t size = (size_t)claimed;
    text_reserve(plain, size);
    bool ok = ZSTD_decompress(plain->data + plain->size, size, packed.data, packed.size) == size;
    text_truncate(plain, plain->size + (ok ? size : 0));
    return ok;
}
