// The names of entries: digests and prefixes.
#include <openssl/evp.h>
#include <unistd.h>

#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "digest.h"

// One more than the digit's value. A table, because branches on random digits cannot be predicted.
static const uint8_t hex_digits[256] = {
    ['0'] = 1, ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,  ['6'] = 7,  ['7'] = 8,
    ['8'] = 9, ['9'] = 10, ['a'] = 11, ['b'] = 12, ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16,
};

bool digest_parse(Str hex, Digest *digest) {
    if (hex.size != 2 * sizeof digest->bytes)
        return false;
    for (size_t i = 0; i < sizeof digest->bytes; i++) {
        int high = hex_digits[(uint8_t)hex.data[2 * i]];
        int low = hex_digits[(uint8_t)hex.data[2 * i + 1]];
        if (!high || !low)
            return false;
        digest->bytes[i] = (uint8_t)((high - 1) << 4 | (low - 1));
    }
    return true;
}

DigestHex digest_hex(const Digest *digest) {
    DigestHex hex = {0};
    for (size_t i = 0; i < sizeof digest->bytes; i++) {
        hex.text[2 * i] = "0123456789abcdef"[digest->bytes[i] >> 4];
        hex.text[2 * i + 1] = "0123456789abcdef"[digest->bytes[i] & 15];
    }
    return hex;
}

// OpenSSL would otherwise look the algorithm up, under a lock, for each digest.
static EVP_MD *sha256;

static void fetch_sha256(void) {
    sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
}

EVP_MD_CTX *digest_begin(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fetch_sha256);
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    if (!hash || !EVP_DigestInit_ex(hash, sha256, NULL))
        memory_exhausted();
    return hash;
}

Digest digest_end(EVP_MD_CTX *hash) {
    Digest digest = {0};
    EVP_DigestFinal_ex(hash, digest.bytes, NULL);
    EVP_MD_CTX_free(hash);
    return digest;
}

bool digest_of_file(const char *path, Digest *digest) {
    int fd = files_open_plain(path);
    if (fd < 0)
        return false;
    EVP_MD_CTX *hash = digest_begin();
    ssize_t got;
    for (char block[1 << 16]; (got = read(fd, block, sizeof block)) > 0;)
        EVP_DigestUpdate(hash, block, (size_t)got);
    close(fd);
    *digest = digest_end(hash);
    return got == 0;
}

Digest digest_of(Str bytes) {
    EVP_MD_CTX *hash = digest_begin();
    EVP_DigestUpdate(hash, bytes.data, bytes.size);
    return digest_end(hash);
}

bool digest_is_empty(const Digest *digest, bool blake3) {
    static const char sha256_empty[] =
        "\xe3\xb0\xc4\x42\x98\xfc\x1c\x14\x9a\xfb\xf4\xc8\x99\x6f\xb9\x24"
        "\x27\xae\x41\xe4\x64\x9b\x93\x4c\xa4\x95\x99\x1b\x78\x52\xb8\x55";
    static const char blake3_empty[] =
        "\xaf\x13\x49\xb9\xf5\xf9\xa1\xa6\xa0\x40\x4d\xea\x36\xdc\xc9\x49"
        "\x9b\xcb\x25\xc9\xad\xc1\x12\xb7\xcc\x9a\x93\xca\xe4\x1f\x32\x62";
    return memcmp(digest->bytes, sha256_empty, sizeof digest->bytes) == 0 ||
           (blake3 && memcmp(digest->bytes, blake3_empty, sizeof digest->bytes) == 0);
}

static bool is_segment(Str segment) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                  "-._~!$&'()*+,;=:@%";
    for (size_t i = 0; i < segment.size; i++)
        if (!memchr(allowed, segment.data[i], sizeof allowed - 1))
            return false;
    // An upstream that decodes the path must not be led out of the prefix.
    static const char *const escapes[] = {"%2e", "%2E", "%2f", "%2F", "%5c", "%5C"};
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (str_contains(segment, escapes[i]))
            return false;
    return segment.size > 0 && !str_is(segment, ".") && !str_starts(segment, "..");
}

bool store_prefix_parse(Str path, Str *prefix) {
    while (str_skip(&path, "/"))
        ;
    while (str_ends(path, "/"))
        path.size--;
    *prefix = path;
    while (path.size > 0)
        if (!is_segment(str_cut(&path, '/')))
            return false;
    return prefix->size <= STORE_PREFIX_LIMIT;
}

bool store_prefix_check(const char *path, Str *prefix, Error *error) {
    return store_prefix_parse(str(path), prefix) ||
           error_set(error, "\"%s\" cannot be the path of a cache URL", path);
}

bool store_prefix_within(Str prefix, Str outer) {
    return outer.size == 0 || str_equal(prefix, outer) ||
           (prefix.size > outer.size && prefix.data[outer.size] == '/' &&
            str_starts_str(prefix, outer));
}
