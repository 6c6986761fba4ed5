// What to know of a report that was worked out from an output base.
#ifndef BZWHY_VIEWER_WORDS_RECONSTRUCTION_H
#define BZWHY_VIEWER_WORDS_RECONSTRUCTION_H

#include "wording.h"

const char *say_reconstructed(const Wording *w);
const char *say_running(const Wording *w, const Warning *warning);

#endif
