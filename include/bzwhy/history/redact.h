// No secret is stored in clear: each is replaced by its seal, a keyed hash, which is the same in
// every build and differs when the secret does. See secrets.h.
#ifndef BZWHY_HISTORY_REDACT_H
#define BZWHY_HISTORY_REDACT_H

#include "bzwhy/history/history.h"

// The history's key. One that has none yet is given the user's, so that a new checkout can borrow
// another's baseline.
void redact_make_key(History *history);
// False if the history has none.
bool redact_read_key(History *history);

// Starts `secrets` for sealing, with those of the latest entries learned. The caller closes it.
void redact_start(History *history, Secrets *secrets);

// Seals the Runs, and keeps the history's marks true of their variables.
void redact_runs(History *history, Secrets *secrets, Run *runs, size_t count);

// Only the shell knows that the value in --copt=-DX=$API_TOKEN is a secret.
void redact_learn_shell(Secrets *secrets);

// Seals a command that this process was given.
void redact_build(History *history, Build *build);

// Numbers the seals in the timeline and the headlines, until they are next refreshed. Returns the
// numbering, which lasts until the next call, for the rest of the report.
Secrets *redact_number_timeline(History *history);

// Numbers the seals in the entries, which then must not be stored.
void redact_number_entries(History *history);

#endif
