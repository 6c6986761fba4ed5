// SHA-256 in pieces: begin, EVP_DigestUpdate, end.
#ifndef BZWHY_STORE_DIGEST_H
#define BZWHY_STORE_DIGEST_H

#include <openssl/evp.h>
#include <pthread.h>

#include "bzwhy/store/store.h"

EVP_MD_CTX *digest_begin(void);
Digest digest_end(EVP_MD_CTX *hash); // frees `hash`

// Bazel names the empty blob in most results, but never uploads it.
bool digest_is_empty(const Digest *digest, bool blake3);

#endif
