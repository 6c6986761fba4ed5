// A prediction in words, for `bzwhy predict` and for the wrapper's warning.
#ifndef BZWHY_CLI_PREDICTION_TEXT_H
#define BZWHY_CLI_PREDICTION_TEXT_H

#include "bzwhy/predict/predict.h"

// "18,412 of 19,494 actions (2h 04m of action time; about 16m 10s)"
void prediction_add_size(Text *text, const Prediction *prediction);

// A line for each of the first `most` reasons, and the command that avoids them.
void prediction_add_reasons(Text *text, const Prediction *prediction, size_t most);

#endif
