// Who may use a store's server. Tokens are files in the store, so they can be made and revoked
// whether or not the server runs, and a change holds from its next request on. Clients send one as
// the password of Basic authentication, under any user name, or as a Bearer token.
//
// The owner's token, which may do everything, is kept in the file `token`. Of the others only a
// hash is kept, as the name of a file in `tokens/`.
#ifndef BZWHY_STORE_TOKENS_H
#define BZWHY_STORE_TOKENS_H

#include "bzwhy/store/store.h"

typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_OWNER } Access;

typedef struct {
    char text[65]; // hex
} TokenSecret;

typedef struct {
    char name[65]; // letters, digits and . _ - @
    Access access;
    char prefix[STORE_PREFIX_LIMIT + 1]; // it holds for this prefix and those below it
    int64_t created;                     // seconds since 1970
} Token;

typedef VEC(Token) TokenList;

// `directory` is the store's. The owner's token is made on first use.
bool tokens_owner(const char *directory, TokenSecret *secret, Error *error);

// `access` is ACCESS_READ or ACCESS_WRITE. A name that is taken is an error.
bool tokens_create(const char *directory, const char *name, Access access, const char *prefix,
                   TokenSecret *secret, Error *error);
bool tokens_revoke(const char *directory, const char *name, Error *error);
bool tokens_list(const char *directory, TokenList *list, Error *error);

// The server's view. It may be shared between threads.
typedef struct Tokens Tokens;

Tokens *tokens_open(const char *directory, Error *error);
void tokens_close(Tokens *tokens);
bool tokens_find(Tokens *tokens, Str secret, Token *token);
const TokenSecret *tokens_owner_secret(const Tokens *tokens);

// Changes with each revocation, so what tokens_find said can be remembered until then.
uint32_t tokens_generation(const Tokens *tokens);

#endif
