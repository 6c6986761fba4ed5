// Apart from text.c, which the relay builds without OpenSSL.
#include <openssl/evp.h>

#include "bzwhy/base/text.h"

void text_add_base64(Text *text, Str bytes) {
    // OpenSSL counts in an int. Pieces of whole triples join without padding.
    enum { PIECE = 3 << 20 };
    while (bytes.size) {
        size_t size = bytes.size < PIECE ? bytes.size : PIECE;
        text_reserve(text, (size + 2) / 3 * 4);
        text->size += EVP_EncodeBlock((unsigned char *)text->data + text->size,
                                      (const unsigned char *)bytes.data, (int)size);
        bytes = str_from(bytes, size);
    }
}
