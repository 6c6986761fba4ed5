// Finds secrets by name (DEPLOY_TOKEN=..., --password ...) and by shape (ghp_..., user:pass@ in
// URLs), and replaces each with "<secret N>". Equal secrets get the same N and different ones
// never do, so masked texts still differ exactly where the real ones did, and N reveals nothing.
#ifndef BZWHY_BASE_SECRETS_H
#define BZWHY_BASE_SECRETS_H

#include "bzwhy/base/pool.h"
#include "bzwhy/base/text.h"

typedef struct {
    Pool values;     // N is the Id
    Indexes learned; // values that are masked wherever they occur, whatever is around them
} Secrets;

void secrets_init(Secrets *secrets);
void secrets_close(Secrets *secrets);

// Whether a variable, option or property of this name holds a secret.
bool secrets_is_name(Str name);

// Notes a named value, so that if it is a secret, secrets_mask finds it inside other texts too.
void secrets_learn(Secrets *secrets, Str name, Str value);

// Appends `value` to `out`, masked. `name` is what the value is called, or empty for free text.
// Returns whether anything was replaced. With `secrets` NULL it only copies.
bool secrets_mask(Secrets *secrets, Str name, Str value, Text *out);

// Whether `text` holds a placeholder, and so is of no use in an rc file or command.
bool secrets_is_masked(Str text);

#endif
