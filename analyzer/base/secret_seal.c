// Placeholders: telling them from other text, and making seals.
//
// A seal's hash is 64 bits of HMAC-SHA-256. It is preceded by the secret's size and a hint of 16
// bits, with which the secret can be looked for in other text at the speed of a plain hash.
#include <inttypes.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <stdio.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "secret_parts.h"

enum { HINT_DIGITS = 4, HASH_DIGITS = 16, LONGEST_NUMBER = 9 };

static Str take_span(Str *s, const char *set, size_t most) {
    Str span = {s->data, 0};
    while (span.size < s->size && span.size < most && is_among(s->data[span.size], set))
        span.size++;
    *s = str_from(*s, span.size);
    return span;
}

Str secret_placeholder(Str text) {
    Str rest = text;
    bool is_seal = str_skip(&rest, "<secret:");
    bool ok = (is_seal || str_skip(&rest, "<secret ")) &&
              take_span(&rest, "0123456789", LONGEST_NUMBER).size;
    if (ok && is_seal)
        ok = str_skip(&rest, ":") &&
             take_span(&rest, "0123456789abcdef", SIZE_MAX).size == HINT_DIGITS + HASH_DIGITS;
    return (Str){text.data, ok && str_skip(&rest, ">") ? text.size - rest.size : 0};
}

bool secret_read_seal(Str text, SealHint *hint) {
    if (!str_starts(text, "<secret:") || secret_placeholder(text).size != text.size)
        return false;
    char *end;
    hint->size = (uint32_t)strtoul(text.data + strlen("<secret:"), &end, 10);
    char digits[HINT_DIGITS + 1] = {0};
    memcpy(digits, end + 1, HINT_DIGITS);
    hint->bits = (uint16_t)strtoul(digits, NULL, 16);
    return true;
}

// Seals are stored, so they must not depend on the byte order.
static uint64_t read_number(const uint8_t *bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof number; i++)
        number = number << 8 | bytes[i];
    return number;
}

SealHint secret_hint(const SecretKey *key, Str secret) {
    // The size of a short secret would help to guess it, and none is looked for.
    if (secret.size < SECRET_SHORTEST_LEARNED)
        return (SealHint){0};
    uint64_t hash = XXH3_64bits_withSeed(secret.data, secret.size, read_number(key->bytes));
    return (SealHint){(uint32_t)secret.size, (uint16_t)hash};
}

uint64_t secrets_digest(const SecretKey *key, Str value) {
    uint8_t hash[EVP_MAX_MD_SIZE];
    if (!HMAC(EVP_sha256(), key->bytes, sizeof key->bytes, (const uint8_t *)value.data, value.size,
              hash, NULL))
        memory_exhausted();
    return read_number(hash);
}

Seal secret_seal(const SecretKey *key, Str secret) {
    SealHint hint = secret_hint(key, secret);
    Seal seal;
    snprintf(seal.text, sizeof seal.text, "<secret:%" PRIu32 ":%04x%016" PRIx64 ">", hint.size,
             (unsigned)hint.bits, secrets_digest(key, secret));
    return seal;
}
