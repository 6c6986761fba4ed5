// The command that would avoid a rebuild, as a shell takes it.
#ifndef BZWHY_VIEWER_WORDS_INSTEAD_H
#define BZWHY_VIEWER_WORDS_INSTEAD_H

#include "bzwhy/predict/predict.h"

// Starts a command with the words that set or unset them. `secrets` may be NULL.
void say_variables(Text *line, Secrets *secrets, const Variables *variables);

const char *say_instead(const Prediction *prediction, const Invocation *invocation,
                        const char *launcher, Secrets *secrets, Arena *arena);

#endif
