// From an Authorization header to what its sender may do.
#ifndef BZWHY_SERVE_ACCESS_H
#define BZWHY_SERVE_ACCESS_H

#include "bzwhy/store/tokens.h"
#include "htpasswd.h"

typedef struct {
    Tokens *tokens;
    Htpasswd *htpasswd; // or NULL
    Access anonymous;   // what needs no credentials
} Gate;

// A connection's last answer, which holds until its header changes or a token is revoked.
typedef struct {
    Text header;
    uint32_t generation;
    Token token;
    bool is_anonymous;
} Pass;

Verdict gate_check(Gate *gate, Pass *pass, Str header, bool may_block);
void pass_close(Pass *pass);

#endif
