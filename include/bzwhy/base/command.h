// Asking another program.
#ifndef BZWHY_BASE_COMMAND_H
#define BZWHY_BASE_COMMAND_H

#include "bzwhy/base/text.h"

typedef enum { ERRORS_SHOWN, ERRORS_DROPPED, ERRORS_CAPTURED } ErrorOutput;

// Runs a command with no input, and appends what it prints. Returns whether it succeeded. A program
// without a slash is looked for on the PATH.
bool command_capture(const char *const *command, ErrorOutput errors, Text *output);

#endif
