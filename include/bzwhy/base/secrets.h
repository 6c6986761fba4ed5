// Finds secrets by name (DEPLOY_TOKEN=..., --password ...) and by shape (ghp_..., user:pass@ in
// URLs), and replaces them. Equal secrets get the same placeholder and different ones never do, so
// masked texts still differ exactly where the real ones did. There are two placeholders:
//
//   <secret N>            for a report. N counts from 1 and reveals nothing.
//   <secret:SIZE:HASH>    a seal, for what is stored. It is the same in every build that uses the
//                         same key, and a report gives it a number like any other secret.
#ifndef BZWHY_BASE_SECRETS_H
#define BZWHY_BASE_SECRETS_H

#include "bzwhy/base/map.h"
#include "bzwhy/base/pool.h"
#include "bzwhy/base/text.h"

typedef struct {
    uint8_t bytes[32];
} SecretKey;

typedef struct {
    const SecretKey *key; // or NULL
    bool sealing;
    Pool numbers; // of the secrets, or with a key of their seals. N is the Id
    // What is masked wherever it occurs, whatever is around it: values, and those behind seals.
    Pool learned;
    Indexes sealed_sizes;
    Map sealed_hints;
} Secrets;

// For a report.
void secrets_init(Secrets *secrets);
// For a report on what `key` sealed: a secret gets the number of its seal. `key` may be NULL.
void secrets_init_keyed(Secrets *secrets, const SecretKey *key);
// For storing. The key is borrowed.
void secrets_init_sealing(Secrets *secrets, const SecretKey *key);
void secrets_close(Secrets *secrets);

// Whether a variable, option or property of this name holds a secret.
bool secrets_is_name(Str name);

// Notes a named value, so that if it is a secret, secrets_mask finds it inside other texts too.
// Masking learns what it finds in the same way.
void secrets_learn(Secrets *secrets, Str name, Str value);
// Grows with what is learned. Texts that were masked before it grew may hold more to mask.
size_t secrets_learned_count(const Secrets *secrets);

// Appends `value` to `out`, masked. `name` is what the value is called, or empty for free text.
// Returns whether it holds a secret. Masking twice changes nothing more. With `secrets` NULL it
// only copies.
bool secrets_mask(Secrets *secrets, Str name, Str value, Text *out);

// What the words of a command so far say of the next. Zeroed, they say nothing.
typedef struct {
    const struct SecretProgram *program;
    uint8_t wants; // a kind of secret, or 0
    bool wants_account, in_private_key;
} SecretCommand;

// The start of a command that runs the program at this path.
SecretCommand secrets_command_of(Str program);

static inline bool secrets_command_is_idle(const SecretCommand *command) {
    return !command->program && !command->wants && !command->wants_account &&
           !command->in_private_key;
}

// As secrets_mask, for the next word of a command, such as the last of `docker login -p SECRET`.
bool secrets_mask_argument(Secrets *secrets, SecretCommand *command, Str word, Text *out);

// Appends masked `text` with seals in place of its numbers, which mean nothing to another report.
void secrets_add_sealed(const Secrets *secrets, Str text, Text *out);

// The keyed hash that a seal has, of any value.
uint64_t secrets_digest(const SecretKey *key, Str value);

// Whether `text` holds a placeholder, and so is of no use in an rc file or command.
bool secrets_is_masked(Str text);

#endif
