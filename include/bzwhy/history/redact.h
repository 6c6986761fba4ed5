// Masking the secrets in options before they are stored: an option may carry a credential that no
// action sees. A placeholder must be the same in every build and differ when the secret does, so
// its number is a few bits of a hash, salted for each history.
#ifndef BZWHY_HISTORY_REDACT_H
#define BZWHY_HISTORY_REDACT_H

#include "bzwhy/bazel/invocation.h"
#include "bzwhy/history/history.h"

// One word of the command that has these options. Returns `word` if it holds no secret.
const char *redact_word(const History *history, const Option *options, size_t count,
                        const char *word, Arena *arena);

// The options and the command line.
void redact_build(const History *history, Build *build);

#endif
