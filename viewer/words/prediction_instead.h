// The command that would avoid a predicted rebuild, as a shell takes it.
#ifndef BZWHY_VIEWER_WORDS_PREDICTION_INSTEAD_H
#define BZWHY_VIEWER_WORDS_PREDICTION_INSTEAD_H

#include "bzwhy/predict/predict.h"

const char *say_instead(const Prediction *prediction, const Invocation *invocation,
                        const char *launcher, Secrets *secrets, Arena *arena);

#endif
