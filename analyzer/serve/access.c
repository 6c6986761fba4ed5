#include "access.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <strings.h>

enum { CREDENTIALS_LIMIT = 1024 };

static bool skip_scheme(Str *header, const char *scheme) {
    size_t size = strlen(scheme);
    if (header->size <= size || strncasecmp(header->data, scheme, size) != 0)
        return false;
    for (*header = str_from(*header, size); str_skip(header, " ");)
        ;
    return true;
}

// Bazel writes Basic credentials in the URL-safe alphabet.
static bool decode(Str encoded, char decoded[static CREDENTIALS_LIMIT]) {
    unsigned char standard[CREDENTIALS_LIMIT];
    size_t size = 0;
    if (encoded.size > sizeof standard - 4)
        return false;
    for (; size < encoded.size; size++) {
        char c = encoded.data[size];
        standard[size] = (unsigned char)(c == '-' ? '+' : c == '_' ? '/' : c);
    }
    while (size % 4)
        standard[size++] = '=';
    // Padding decodes to NULs, which end the string.
    int length = EVP_DecodeBlock((unsigned char *)decoded, standard, (int)size);
    decoded[length < 0 ? 0 : length] = '\0';
    return length >= 0;
}

static Verdict identify(Gate *gate, Str header, bool may_block, Token *token) {
    if (skip_scheme(&header, "Bearer "))
        return tokens_find(gate->tokens, header, token) ? VERDICT_ADMITTED : VERDICT_REFUSED;
    char credentials[CREDENTIALS_LIMIT];
    if (!skip_scheme(&header, "Basic ") || !decode(header, credentials))
        return VERDICT_REFUSED;
    Str password = str(credentials);
    Str user = str_cut(&password, ':');
    if (tokens_find(gate->tokens, password, token))
        return VERDICT_ADMITTED;
    Verdict verdict = gate->htpasswd ? htpasswd_check(gate->htpasswd, user, password, may_block)
                                     : VERDICT_REFUSED;
    if (verdict == VERDICT_ADMITTED) {
        token->access = ACCESS_WRITE;
        snprintf(token->name, sizeof token->name, "%.*s", STR_ARG(user));
    }
    return verdict;
}

Verdict gate_check(Gate *gate, Pass *pass, Str header, bool may_block) {
    uint32_t generation = tokens_generation(gate->tokens) +
                          (gate->htpasswd ? htpasswd_generation(gate->htpasswd) : 0);
    if (pass->token.access && pass->generation == generation &&
        str_equal(header, text_str(&pass->header)))
        return VERDICT_ADMITTED;
    text_truncate(&pass->header, 0);
    text_add(&pass->header, header);
    pass->generation = generation;
    pass->token = (Token){0};
    pass->is_anonymous = header.size == 0;
    Verdict verdict =
        pass->is_anonymous ? VERDICT_REFUSED : identify(gate, header, may_block, &pass->token);
    // An open cache also takes the credentials that Bazel has for some other server.
    if (verdict == VERDICT_REFUSED &&
        (gate->anonymous == ACCESS_WRITE || (gate->anonymous && pass->is_anonymous))) {
        pass->token.access = gate->anonymous;
        pass->is_anonymous = true;
        return VERDICT_ADMITTED;
    }
    return verdict;
}

void pass_close(Pass *pass) {
    text_close(&pass->header);
}
