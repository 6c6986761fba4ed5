// The causes of a Prediction, in words. Secrets are not masked.
#ifndef BZWHY_VIEWER_WORDS_PREDICTION_CAUSES_H
#define BZWHY_VIEWER_WORDS_PREDICTION_CAUSES_H

#include "bzwhy/predict/predict.h"

const char *say_predicted(const Prediction *prediction, const PredictedCause *cause, Arena *arena);
const char *say_uncounted(const PredictedCause *cause, Arena *arena);

#endif
